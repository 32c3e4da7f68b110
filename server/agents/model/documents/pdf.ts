import { getDocumentProxy } from 'unpdf';
import { type Extraction, TEXT_LENGTH, TOO_MUCH_TEXT } from './extraction';

const INCOMPLETE =
  '[Some Chinese, Japanese or Korean text is missing below: the PDF does not embed its character map.]';

/** The text is empty if no page has any. */
export async function pdfText(bytes: Uint8Array, pages?: string): Promise<Extraction> {
  let lacksCharacterMap = false;
  // PDF.js asks this for data that is not bundled, and silently drops the text of a font whose map it cannot get.
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === 'cMapUrl';
      throw new Error('Not bundled.');
    }
  }
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, BinaryDataFactory }).catch((error) => {
    throw new Error(error?.name === 'PasswordException' ? 'it needs a password' : 'it is not a PDF, or is damaged');
  });
  const [first, last] = rangeOf(pages, pdf.numPages);
  let [text, hasText] = ['', false];
  for (let number = first; number <= last; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const content = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    hasText ||= content.trim() !== '';
    text += `[Page ${number} of ${pdf.numPages}]\n${content.trim() || '[No text. It may be a picture.]'}\n`;
    if (text.length > TEXT_LENGTH) throw new Error(`${TOO_MUCH_TEXT}. Read a range of its pages`);
    page.cleanup();
  }
  const { info } = await pdf.getMetadata();
  const isEncrypted = 'EncryptFilterName' in info && Boolean(info.EncryptFilterName);
  if (lacksCharacterMap) text = `${INCOMPLETE}\n${text}`;
  return { text: hasText ? text : '', pageCount: pdf.numPages, isEncrypted };
}

function rangeOf(pages: string | undefined, count: number): [number, number] {
  if (pages === undefined) return [1, count];
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(pages.replaceAll(' ', '')) ?? [];
  const [first, last] = [Number(from), Math.min(Number(to), count)];
  if (first >= 1 && first <= last) return [first, last];
  throw new Error(`"pages" must be a page or a range within 1-${count}`);
}
