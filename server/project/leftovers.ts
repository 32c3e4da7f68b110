import { join } from 'node:path';
import { removeIfAbandoned } from '@/server/platform/sandbox/placeholders';
import { MEMORY_FILES, ROOT_DEFINITIONS } from './layout';

/** A process that is killed during a sandboxed command leaves folders in the place of files such as CLAUDE.md. */
export function removeLeftovers(dir: string): void {
  for (const name of [...ROOT_DEFINITIONS, ...MEMORY_FILES, '.git']) removeIfAbandoned(join(dir, name));
}
