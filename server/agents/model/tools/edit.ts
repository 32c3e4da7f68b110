import { existsSync } from 'node:fs';
import { z } from 'zod';
import { BOM } from '@/lib/text';
import { headOf } from '../../excerpt';
import { changeFile, readForChange, refuseLength } from './change';
import { defineTool, invalid, type Place, placeOf } from './define';

const SHOWN_PATCH_LENGTH = 4_000;

const input = z.object({
  file_path: z.string().min(1).describe('Absolute, or from the work folder.'),
  old_string: z.string().describe('The exact text to replace, with its indentation and without line numbers.'),
  new_string: z.string().describe('What takes its place.'),
  replace_all: z.boolean().optional().describe('Replace it wherever it occurs.'),
});

export const editTool = defineTool({
  name: 'Edit',
  description:
    'Replaces a piece of text in a file, and shows the diff. The piece must occur exactly once, unless replace_all is ' +
    'set. Write line breaks as \\n: the file keeps its own kind.',
  readOnly: false,
  input,
  access: ({ file_path }) => ({ kind: 'write', path: file_path }),
  async run(edit, scope) {
    const place = await placeOf('write', edit.file_path, scope);
    // The diff shows the file's text.
    await placeOf('read', edit.file_path, scope);
    if (edit.old_string === edit.new_string) throw invalid('old_string and new_string are the same.');
    const before = edit.old_string === '' && !existsSync(place.real) ? undefined : await readForChange(place);
    const mark = before?.startsWith(BOM) ? BOM : '';
    const after = mark + edited(before?.slice(mark.length) ?? '', edit, place);
    const change = await changeFile(place, before, after, scope.context);
    const patch = change.diffs[0]?.patch.replaceAll('\r\n', '\n');
    if (patch === undefined) return { text: `That changes nothing in ${place.shown}.`, ...change };
    const shown = patch.length > SHOWN_PATCH_LENGTH ? `${headOf(patch, SHOWN_PATCH_LENGTH, scope.context)}…` : patch;
    return { text: `Edited ${place.shown}.\n${shown}`, ...change };
  },
});

/** Matches as if every line ended in LF, and leaves each byte outside the matches as it was. */
function edited(text: string, { old_string, new_string, replace_all }: z.infer<typeof input>, place: Place): string {
  if (old_string === '') {
    if (text === '') return new_string;
    throw invalid(`old_string is empty, but ${place.shown} is not. Give the text to replace.`);
  }
  const [plain, wanted, fresh] = [withLf(text), withLf(old_string), withLf(new_string)];
  const kept = plain.split(wanted);
  const count = kept.length - 1;
  if (count === 0) throw invalid(`old_string is not in ${place.shown}. Read the file, and copy the text exactly.`);
  if (count > 1 && !replace_all) {
    throw invalid(`old_string occurs ${count} times in ${place.shown}. Add the lines around it, or set replace_all.`);
  }
  refuseLength(plain.length + count * (fresh.length - wanted.length), place);
  if (plain.length === text.length) return kept.join(fresh);

  const freshCrlf = fresh.replaceAll('\n', '\r\n');
  let [result, at, lineEnd] = ['', 0, -1];
  const take = (length: number) => {
    const start = at;
    for (let left = length; left > 0; left--) at += text.startsWith('\r\n', at) ? 2 : 1;
    return text.slice(start, at);
  };
  const lastLineEnd = text.lastIndexOf('\n');
  for (const [index, piece] of kept.entries()) {
    result += take(piece.length);
    if (index === count) break;
    // New lines end as the line on which the match starts does.
    if (lineEnd < at) lineEnd = at > lastLineEnd ? lastLineEnd : text.indexOf('\n', at);
    result += text[lineEnd - 1] === '\r' ? freshCrlf : fresh;
    take(wanted.length);
  }
  return result;
}

function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
