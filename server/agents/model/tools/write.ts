import { z } from 'zod';
import { BOM } from '@/lib/text';
import { UserError } from '@/server/platform/errors';
import { changeFile, readForChange } from './change';
import { defineTool, placeOf } from './define';

export const writeTool = defineTool({
  name: 'Write',
  description:
    'Creates a text file, with any folders that it needs, or replaces all of one. A replaced file keeps its kind of ' +
    'line ending. To change part of a file, use Edit.',
  readOnly: false,
  input: z.object({
    file_path: z.string().min(1).describe('Absolute, or from the work folder.'),
    content: z.string().describe('All that the file is to hold.'),
  }),
  access: ({ file_path }) => ({ kind: 'write', path: file_path }),
  async run({ file_path, content }, scope) {
    const place = await placeOf('write', file_path, scope);
    const before = await readForChange(place).catch((error) => {
      if (error instanceof UserError && error.kind === 'not-found') return undefined;
      throw error;
    });
    const change = await changeFile(place, before, inStyleOf(before ?? '', content), scope.context);
    return { text: `${before === undefined ? 'Created' : 'Replaced'} ${place.shown}.`, ...change };
  },
});

/** Read shows neither a byte order mark nor CRLF, so a model cannot be expected to write them back. */
function inStyleOf(before: string, content: string): string {
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
  const mark = before.startsWith(BOM) && !content.startsWith(BOM) ? BOM : '';
  return mark + (isCrlf ? content.replace(/\r?\n/g, '\r\n') : content);
}
