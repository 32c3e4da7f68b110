import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { MEGABYTE } from '@/lib/limits';
import { type Extraction, TEXT_LENGTH, TOO_MUCH_TEXT } from './extraction';

const UNPACKED_BYTES = 64 * MEGABYTE;
const BODY = /^word\/document\d*\.xml$/;
const SIDE_PART = /^word\/(footnotes|endnotes|comments|header|footer)\d*\.xml$/;
const DAMAGED = 'it is not a .docx file, or it is damaged or needs a password';
/** Text that was deleted or moved away, the second copy of a text box, and a paragraph's former style and tab stops. */
const UNSEEN = new Set(['del', 'moveFrom', 'Fallback', 'pPrChange', 'tabs']);
const ROOTS = new Set(['document', 'footnotes', 'endnotes', 'comments', 'hdr', 'ftr']);
const CHARACTERS = new Map(Object.entries({ tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));

/** The body, then notes, comments, headers and footers, with tracked changes as if accepted. */
export function docxText(bytes: Uint8Array): Extraction {
  const parts = Object.entries(unpack(bytes));
  const body = parts.find(([name]) => BODY.test(name));
  if (!body) throw new Error(DAMAGED);
  const others = parts.flatMap(([name, xml]) => {
    const label = SIDE_PART.exec(name)?.[1];
    const text = label && textOfPart(xml);
    return text ? [`[${label}]\n${text}`] : [];
  });
  const text = [textOfPart(body[1]), ...new Set(others)].join('\n\n').trim();
  if (text.length > TEXT_LENGTH) throw new Error(TOO_MUCH_TEXT);
  return { text };
}

/** No part is unpacked beyond the size that it declares. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let total = 0;
  let parts: Record<string, Uint8Array>;
  try {
    parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!BODY.test(name) && !SIDE_PART.test(name)) return false;
        total += originalSize;
        return total <= UNPACKED_BYTES;
      },
    });
  } catch {
    throw new Error(DAMAGED);
  }
  if (total > UNPACKED_BYTES) throw new Error(`its text unpacks to over ${UNPACKED_BYTES / MEGABYTE} MB`);
  return parts;
}

function textOfPart(xml: Uint8Array): string {
  const parts: string[] = [];
  let [unseen, cells, isInText, marker, isWhole] = [0, 0, false, '', false];
  const write = (text: string) => {
    parts.push(marker + text);
    marker = '';
  };
  const localName = (tag: string) => tag.slice(tag.indexOf(':') + 1);
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = localName(tag);
        if (UNSEEN.has(name)) unseen++;
        if (unseen > 0) return;
        isInText = name === 't';
        const character = CHARACTERS.get(name);
        if (character) write(character);
        const style = name === 'pStyle' ? (attributes['w:val'] ?? '') : '';
        const level = /^heading([1-6])$/i.exec(style)?.[1];
        if (level) marker = `${'#'.repeat(Number(level))} `;
        if (name === 'numPr' || /^List(Bullet|Number)/.test(style)) marker ||= '- ';
        if (name === 'tr') write('| ');
        if (name === 'tc') cells++;
        if (/^(foot|end)noteReference$/.test(name)) write(`[^${attributes['w:id']}]`);
        if (/^(foot|end)note$/.test(name) && !attributes['w:type']) marker = `[^${attributes['w:id']}]: `;
      },
      ontext(text) {
        if (isInText && unseen === 0) write(text);
      },
      onclosetag(tag, isImplied) {
        const name = localName(tag);
        if (ROOTS.has(name)) isWhole = !isImplied || name !== 'document';
        isInText = false;
        if (UNSEEN.has(name)) unseen--;
        if (unseen > 0) return;
        if (name === 'p') marker = '';
        if (name === 'p') write(cells > 0 ? ' ' : '\n');
        if (name === 'tc' && cells-- > 0) write('| ');
        if (name === 'tr' && cells === 0) write('\n');
      },
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(xml));
  if (!isWhole) throw new Error(DAMAGED);
  const lines = parts.join('').split('\n');
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
