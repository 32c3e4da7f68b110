import { constants, readlinkSync } from 'node:fs';
import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { codeOf, UserError } from './errors';

// A path is judged first and opened later. In between, a command could put a link in the place of one of its folders.
// Linux, where the sandbox is, tells where an open file really lies.
const CAN_TELL = process.platform === 'linux';

export const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

export function assertOpenedAt(fd: number, real: string): void {
  // A file that was replaced since it was opened still lay there.
  if (!CAN_TELL || [real, `${real} (deleted)`].includes(readlinkSync(`/proc/self/fd/${fd}`))) return;
  throw new UserError('conflict', `${real} was moved or became a link while it was being opened.`);
}

/** Opens, for reading, a path that had no links when it was judged. */
export async function openReal(real: string): Promise<FileHandle> {
  const file = await open(real, READ_FLAGS);
  try {
    assertOpenedAt(file.fd, real);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** Makes the folder if it is missing. `use` gets a path to it that no link can lead elsewhere. */
export async function inRealFolder<Result>(real: string, use: (folder: string) => Promise<Result>): Promise<Result> {
  const handle = await openReal(real).catch(async (error) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    await inRealFolder(dirname(real), (above) => mkdir(`${above}/${basename(real)}`, { recursive: true }));
    return openReal(real);
  });
  try {
    return await use(CAN_TELL ? `/proc/self/fd/${handle.fd}/` : real);
  } finally {
    await handle.close();
  }
}
