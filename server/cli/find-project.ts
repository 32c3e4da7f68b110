import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isRoutineName, listFolder, ROOT_DEFINITIONS, ROUTINES_FOLDER, SETTINGS_FILE } from '@/server/project/layout';

const has = (dir: string, name: string): boolean => existsSync(join(dir, name));

/** The project that `start` is a subfolder of, unless it has Routinely's files itself. */
export function projectAbove(start: string, home = homedir()): string | undefined {
  if ([...ROOT_DEFINITIONS, '.routinely'].some((name) => has(start, name))) return undefined;
  for (let dir = start; !has(dir, '.git') && dir !== home && dir !== dirname(dir); ) {
    dir = dirname(dir);
    // Anyone can put routines in /tmp, and the home folder would become the work folder of all below it.
    const { uid, mode } = statSync(dir);
    if (dir === home || uid !== process.getuid?.() || mode & 0o002) return undefined;
    if (has(dir, SETTINGS_FILE) || listFolder(join(dir, ROUTINES_FOLDER)).some(isRoutineName)) return dir;
  }
  return undefined;
}
