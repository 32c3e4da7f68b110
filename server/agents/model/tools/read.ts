import type { FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import { MEGABYTE } from '@/lib/limits';
import { isDocumentName, type MediaSupport, readDocument } from '../documents/document';
import { defineTool, invalid, placeOf } from './define';
import { encodingOf } from './encoding';
import { withFile } from './files';
import { pageOf } from './lines';
import type { Tool } from './tool';

const DEFAULT_LINES = 2_000;
const CHUNK_BYTES = 256 * 1024;
const SCAN_BYTES = 1024 * MEGABYTE;
const UNDECODED = '[\uFFFD stands for bytes that are not UTF-8. The file may be in another encoding.]';

export function readTool(supports: MediaSupport): Tool {
  return defineTool({
    name: 'Read',
    description:
      'Shows a text file, each line after its number and a tab. A long file comes in parts, and a very long line is ' +
      'cut. Also reads PDF and Word (.docx) files and PNG, JPEG, GIF and WebP images.',
    readOnly: true,
    input: z.object({
      file_path: z.string().min(1).describe('Absolute, or from the work folder.'),
      offset: z.int().min(0).optional().describe('The first line to show, counting from 1.'),
      limit: z.int().min(1).optional().describe('How many lines to show at most.'),
      pages: z.string().optional().describe('For a PDF: the pages to give as text, such as "3" or "10-20".'),
    }),
    access: ({ file_path }) => ({ kind: 'read', path: file_path }),
    async run({ file_path, offset, limit, pages }, scope) {
      const { context } = scope;
      const place = await placeOf('read', file_path, scope);
      const stretch = { offset: offset ?? 1, limit: limit ?? DEFAULT_LINES };
      const response = { filePath: place.real };
      if (isDocumentName(place.real)) {
        const documents = supports.documents && offset === undefined && limit === undefined;
        const { text, media } = await readDocument(place, { ...supports, documents }, context, pages);
        return media ? { text, media, response } : { text: await pageOf([text], stretch, context), response };
      }
      const text = await withFile(place, (file) => pageOf(textIn(file, place.shown, context.signal), stretch, context));
      return { text: text.includes('\uFFFD') ? `${text}\n\n${UNDECODED}` : text, response };
    },
  });
}

async function* textIn(file: FileHandle, shown: string, signal: AbortSignal): AsyncGenerator<string> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (let total = 0; total < SCAN_BYTES; ) {
    signal.throwIfAborted();
    const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
    if (bytesRead === 0) return yield decoder?.decode() ?? '';
    const bytes = buffer.subarray(0, bytesRead);
    const encoding = decoder?.encoding ?? encodingOf(bytes);
    if (!encoding) throw invalid(`${shown} is a binary file, and not of a kind that Read knows.`);
    decoder ??= new TextDecoder(encoding);
    yield decoder.decode(bytes, { stream: true });
    total += bytesRead;
  }
  throw invalid(`Read goes no further than ${SCAN_BYTES / MEGABYTE} MB into ${shown}.`);
}
