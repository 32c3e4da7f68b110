import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { prepareDataFolder, syncToDisk } from '../data-folder';
import { codeOf } from '../errors';

export const keyFileIn = (dataDir: string): string => join(dataDir, 'secret-key');

/** Holds a new key from before the database changes to it until it has taken the old one's place. */
export const nextKeyFileIn = (dataDir: string): string => join(dataDir, 'secret-key.next');

/** The key in `file`, which is made first if it is not there. */
export async function ensureKeyFile(dataDir: string, file: string): Promise<string> {
  if (!existsSync(file)) {
    await prepareDataFolder(dataDir);
    // A link appears whole, and fails if another process was first.
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
    await link(draft, file).catch(ignoring('EEXIST'));
    await rm(draft);
    await syncToDisk(dataDir);
  }
  return (await readFile(file, 'utf8')).trim();
}

export async function readNextKey(dataDir: string): Promise<string | undefined> {
  return (await readFile(nextKeyFileIn(dataDir), 'utf8').catch(ignoring('ENOENT')))?.trim();
}

/** Any process may finish a rotation, so another may have been first. */
export async function promoteNextKey(dataDir: string): Promise<void> {
  await rename(nextKeyFileIn(dataDir), keyFileIn(dataDir)).catch(ignoring('ENOENT'));
  await syncToDisk(dataDir);
}

function ignoring(code: string): (error: unknown) => undefined {
  return (error) => {
    if (codeOf(error) !== code) throw error;
    return undefined;
  };
}
