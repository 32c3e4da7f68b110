import { closeSync, constants, openSync, readSync } from 'node:fs';
import { gunzipSync, constants as zlib } from 'node:zlib';

/** How every backup begins, under its gzip. */
export const BACKUP_START = Buffer.from('["routinely-backup",');
const HEAD_BYTES = 1_024;

/** By content, since other programs name their files `*.backup` too. */
export function isBackup(path: string): boolean {
  let file: number | undefined;
  try {
    // A named pipe would hold the process up.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const head = Buffer.alloc(HEAD_BYTES);
    const text = gunzipSync(head.subarray(0, readSync(file, head)), { finishFlush: zlib.Z_SYNC_FLUSH });
    return text.subarray(0, BACKUP_START.length).equals(BACKUP_START);
  } catch {
    return false; // It is no gzip, or a command could not read it either.
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
