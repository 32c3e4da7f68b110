import { randomUUID } from 'node:crypto';
import { chmodSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import { entriesOf } from '@/server/platform/real-path';
import { isPlaceholder } from '@/server/platform/sandbox/placeholders';
import type { SandboxPolicy } from '@/server/platform/sandbox/policy';
import { isProtectedName } from './protected';
import { UNSEARCHED } from './sandbox-policy';

const SET_ASIDE = /\.refused-[0-9a-f]{8}$/;
const FOLDERS_BETWEEN_PAUSES = 100;
const OWNER_WRITES = 0o200;

/**
 * A mount cannot forbid a name in every folder. The policy lists all that had a protected name before the command, so
 * any other is new. It is renamed and not removed, since a person may have saved it meanwhile. Gives a note for each.
 */
export async function setAsideNewProtected({ writable, readOnly, hidden }: SandboxPolicy): Promise<string[]> {
  const known = new Set([...writable, ...readOnly, ...hidden]);
  const [folders, notes] = [writable.filter((path) => !UNSEARCHED.has(basename(path))), [] as string[]];
  for (const [index, folder] of folders.entries()) {
    if ((index + 1) % FOLDERS_BETWEEN_PAUSES === 0) await pause();
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (known.has(path)) continue;
      if (isProtectedName(entry.name)) {
        if (!SET_ASIDE.test(entry.name) && !isPlaceholder(path))
          notes.push(`[No agent may create ${path}, so it is now ${setAside(path)}.]`);
      } else if (entry.isDirectory() && !UNSEARCHED.has(entry.name)) folders.push(path);
    }
  }
  return notes;
}

/** The name keeps its start, so a `.env` stays hidden. */
function setAside(path: string): string {
  const [folder, aside] = [dirname(path), `${path}.refused-${randomUUID().slice(0, 8)}`];
  const { mode } = statSync(folder);
  if (!(mode & OWNER_WRITES)) chmodSync(folder, mode | OWNER_WRITES);
  renameSync(path, aside);
  return aside;
}
