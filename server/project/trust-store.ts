import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sortedJson } from '@/lib/json';
import type { Definition, TrustItem } from '@/lib/trust/definition';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { TRUST_FOLDER, userFolder } from './layout';

// Trust is kept in the home folder. The embedded database lies inside the project, where a repository could bring its own.
// One file for each definition, so that two writers need no lock.

function folderOf(projectDir: string): string {
  return join(userFolder(TRUST_FOLDER), sha256(realpathSync(projectDir)).slice(0, 32));
}

/** The order of keys and the layout of the file do not count. */
export function idOf(definition: Definition): string {
  return sha256(sortedJson(definition));
}

/** A record that cannot be read is no trust. */
export function readTrust(projectDir: string, id: string): TrustItem['trusted'] {
  try {
    const { by, at } = JSON.parse(readFileSync(join(folderOf(projectDir), id), 'utf8'));
    return typeof by === 'string' && typeof at === 'string' ? { by, at } : null;
  } catch {
    return null;
  }
}

export function writeTrust(projectDir: string, id: string, by: string): void {
  changing(projectDir, (folder) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, id), `${JSON.stringify({ by, at: new Date().toISOString(), project: projectDir })}\n`);
  });
}

/** Without an id, all of the project's, those of definitions that have since changed too. */
export function removeTrust(projectDir: string, id = ''): void {
  changing(projectDir, (folder) => rmSync(join(folder, id), { recursive: true, force: true }));
}

function changing(projectDir: string, change: (folder: string) => void): void {
  try {
    change(folderOf(projectDir));
  } catch (error) {
    throw new UserError(
      'unavailable',
      `Cannot write to ${userFolder(TRUST_FOLDER)} (${codeOf(error) ?? messageOf(error)}). Give the user that runs Routinely a home folder that it can write.`,
    );
  }
}
