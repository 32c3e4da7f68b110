import { join } from 'node:path';
import { removeIfAbandoned } from '@/server/platform/sandbox/placeholders';
import { CLAUDE_FOLDER, MCP_FILE, MEMORY_FILES, PROJECT_PARTS } from './layout';

/** A process that is killed during a sandboxed command leaves folders in the place of files such as CLAUDE.md. */
export function removeLeftovers(dir: string): void {
  for (const name of [...PROJECT_PARTS, ...MEMORY_FILES, CLAUDE_FOLDER, MCP_FILE, '.git'])
    removeIfAbandoned(join(dir, name));
}
