import { type Dirent, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

const MAX_LINKS = 40;

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined; // Behind a file or a closed folder. Whoever opens it is told so.
  }
}

/** By name. Nothing for a folder that is closed to this user, or has just been removed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

/**
 * Where the system would end up, name by name: `..` after a link leaves the link's target, and a dangling link leads
 * to the file that a write would create. What exists is spelled as on the disk. Nothing for a loop of links.
 */
export function realPathOf(path: string, from = '/'): string | undefined {
  const pending = (isAbsolute(path) ? path : `${from}/${path}`).split('/').reverse();
  let current = '/';
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = join(current, name);
    if (!statsOf(next)?.isSymbolicLink()) {
      current = next;
      continue;
    }
    if (++links > MAX_LINKS) return undefined;
    const target = readlinkSync(next);
    pending.push(...target.split('/').reverse());
    if (isAbsolute(target)) current = '/';
  }
  let existing = current;
  while (!statsOf(existing)) existing = dirname(existing);
  return join(realpathSync.native(existing), current.slice(existing.length));
}

export const namesOf = (path: string): string[] => path.split('/').filter(Boolean);

export function isWithin(folder: string, path: string): boolean {
  return path === folder || folder === '/' || (path[folder.length] === '/' && path.startsWith(folder));
}

/** One spelling for all the names that a Mac's disk takes for the same. What is refused is refused in each. */
export function fold(path: string): string {
  if (/^[ -~]*$/.test(path)) return path.toLowerCase();
  return path
    .normalize('NFD')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .toUpperCase()
    .toLowerCase();
}
