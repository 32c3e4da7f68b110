import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { decodeText } from '@/lib/files/text';
import { MEGABYTE } from '@/lib/limits';
import type { CallContext } from '@/server/engine/agent';
import { createFile, replaceFile } from '@/server/project/write-file';
import { headOf } from '../../excerpt';
import { invalid, type Place } from './define';
import { readWhole } from './files';
import { unifiedDiff } from './patch';
import type { ToolResult } from './tool';

const FILE_BYTES = 16 * MEGABYTE;
const PATCH_LENGTH = 200_000;

/** The text of a file that can be written back byte for byte. */
export async function readForChange(place: Place): Promise<string> {
  const text = decodeText(await readWhole(place, FILE_BYTES));
  if (text !== undefined) return text;
  throw invalid(`${place.shown} is not UTF-8 text, so a change would damage it. It was left as it is.`);
}

export function refuseLength(length: number, { shown }: Place): void {
  if (length > FILE_BYTES) throw invalid(`${shown} would be larger than the limit of ${FILE_BYTES / MEGABYTE} MB.`);
}

/** Puts `after` in place in one move, unless the file is no longer `before`. */
export async function changeFile(
  place: Place,
  before: string | undefined,
  after: string,
  context: CallContext,
): Promise<Required<Pick<ToolResult, 'diffs' | 'response'>>> {
  refuseLength(Buffer.byteLength(after), place);
  if (!after.isWellFormed() || after.includes('\0')) {
    throw invalid('The text holds U+0000 or half of a surrogate pair, which a text file cannot. Nothing was written.');
  }
  const response = { filePath: place.real, success: true };
  if (after === before) return { diffs: [], response };

  const folder = await realpath(context.workDir);
  const file = relative(folder, place.real);
  if (before === undefined) await createFile(folder, file, after, place.real);
  else if (!(await replaceFile(folder, file, after, before, place.real))) {
    throw invalid(`Something else changed ${place.shown} meanwhile. Nothing was written. Read it again.`);
  }
  const whole = unifiedDiff(place.shown, before, after);
  const patch = whole.length > PATCH_LENGTH ? `${headOf(whole, PATCH_LENGTH, context)}\n\\ The diff was cut.\n` : whole;
  return { diffs: [{ path: place.shown, patch }], response };
}
