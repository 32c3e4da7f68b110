import { extname } from 'node:path';
import { MEGABYTE } from '@/lib/limits';
import { formatCount } from '@/lib/words';
import type { CallContext } from '@/server/engine/agent';
import { invalid, type Place } from '../tools/define';
import { readWhole } from '../tools/files';
import type { ToolResult } from '../tools/tool';
import { extract } from './extract';
import { readImage } from './image';

/** What a provider takes as it is. */
export interface MediaSupport {
  images: boolean;
  documents: boolean;
}

type Document = Pick<ToolResult, 'text' | 'media'>;

const FILE_BYTES = 32 * MEGABYTE;
/** A conversation sends its files again with every turn, and a request may have 32 MB and 100 pages. */
const NATIVE_PDF = { bytes: 5 * MEGABYTE, pages: 100 };

export function isDocumentName(path: string): boolean {
  return /\.(pdf|docx?|png|jpe?g|gif|webp)$/i.test(path);
}

/** The file as `media` with a line that names it, or else its text. Throws if the provider can be given neither. */
export async function readDocument(
  place: Place,
  supports: MediaSupport,
  context: CallContext,
  pages?: string,
): Promise<Document> {
  const extension = extname(place.real).toLowerCase();
  if (extension === '.doc') throw invalid(`${place.shown} is in Word's old format. Save it as .docx or PDF.`);
  if (extension !== '.pdf' && extension !== '.docx') return readImage(place, supports);

  const bytes = await readWhole(place, FILE_BYTES);
  const base64 = bytes.toString('base64');
  const kind = extension === '.pdf' ? 'pdf' : 'docx';
  const { text, pageCount = 0, isEncrypted } = await extract({ kind, base64, pages }, place.shown, context.signal);
  const obstacle = [
    kind === 'docx' && 'pictures in a Word file are not read',
    pages !== undefined && 'chosen pages are given only as text',
    !supports.documents && 'it cannot be sent to this provider as a PDF',
    isEncrypted && 'it is encrypted',
    bytes.length > NATIVE_PDF.bytes && `it is larger than ${NATIVE_PDF.bytes / MEGABYTE} MB`,
    pageCount > NATIVE_PDF.pages && `it has more than ${NATIVE_PDF.pages} pages`,
    // Only text can be masked.
    context.conceal(text) !== text && 'it holds a secret',
  ].find(Boolean);
  if (!obstacle) {
    const media = [{ mediaType: 'application/pdf', base64 }];
    return { text: `${place.shown} is a PDF of ${formatCount(pageCount, 'page')}.`, media };
  }
  if (text) return { text };
  throw invalid(`${place.shown} has no text to extract, and ${obstacle}. Run OCR on it first.`);
}
