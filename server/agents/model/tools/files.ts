import type { Stats } from 'node:fs';
import { type FileHandle, stat } from 'node:fs/promises';
import { MEGABYTE } from '@/lib/limits';
import { UserError } from '@/server/platform/errors';
import { openReal } from '@/server/platform/open-real';
import { invalid, isMissing, type Place } from './define';

/** Opens nothing but a plain file: a FIFO or a device could block for ever. */
export async function withFile<Result>(
  { real, shown }: Place,
  use: (file: FileHandle, stats: Stats) => Promise<Result>,
): Promise<Result> {
  const stats = await stat(real).catch((error) => {
    throw isMissing(error) ? new UserError('not-found', `There is no file ${shown}.`) : error;
  });
  if (stats.isDirectory()) throw invalid(`${shown} is a folder. List its files with Glob.`);
  if (!stats.isFile()) throw invalid(`${shown} is a pipe, socket or device, not a file.`);
  const file = await openReal(real);
  try {
    return await use(file, stats);
  } finally {
    await file.close();
  }
}

export function readWhole(place: Place, limitBytes: number): Promise<Buffer> {
  return withFile(place, async (file, { size }) => {
    if (size > limitBytes) throw invalid(`${place.shown} is larger than the limit of ${limitBytes / MEGABYTE} MB.`);
    return file.readFile();
  });
}
