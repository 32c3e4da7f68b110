import { join } from 'node:path';
import { entriesOf } from '@/server/platform/real-path';
import { ROOT_DEFINITIONS, TRUST_FOLDER, USER_PARTS, userFolder } from './layout';

const LINK_DEPTH = 3;

export function linksIn(folder: string, depth = LINK_DEPTH): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isSymbolicLink()) return [join(folder, entry.name)];
    const isSearched = entry.isDirectory() && depth > 1 && entry.name !== 'worktrees';
    return isSearched ? linksIn(join(folder, entry.name), depth - 1) : [];
  });
}

/** Where a project's definitions are or could be, and the links among them. */
export function definitionPaths(dir: string): string[] {
  const paths = [...ROOT_DEFINITIONS.map((name) => join(dir, name)), ...[...USER_PARTS, TRUST_FOLDER].map(userFolder)];
  return [...paths, ...paths.flatMap((path) => linksIn(path))];
}
