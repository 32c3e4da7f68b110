import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { prepareDataFolder, syncToDisk } from '../data-folder';
import type { Sql } from '../database/database';
import { codeOf, UserError } from '../errors';
import type { Settings } from '../settings';

export interface Key {
  /** Why this process cannot read the database's secrets, if it cannot. */
  mismatch?: string;
  /** Names the key without giving it away. */
  fingerprint: string;
  sessionSecret: string;
  /** A keyed hash, from which nobody without the key can guess a secret in `text`. */
  digest(text: string): string;
  /** AES-256-GCM. `owner` binds the result to its row, so that it cannot be moved to another. */
  seal(text: string, owner: string): string;
  unseal(sealed: string, owner: string): string;
}

const MIN_KEY_LENGTH = 16;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export async function loadKey(settings: Settings, sql: Sql): Promise<Key> {
  const material = settings.secretKey ?? (await readKeyFile(settings.dataDir));
  const source = settings.secretKey ? 'ROUTINELY_SECRET_KEY' : join(settings.dataDir, 'secret-key');
  if (material.length < MIN_KEY_LENGTH) {
    throw new UserError(
      'invalid',
      `The key in ${source} needs at least ${MIN_KEY_LENGTH} characters. Make one with "openssl rand -base64 32".`,
    );
  }
  const derive = (purpose: string): Buffer => Buffer.from(hkdfSync('sha256', material, 'routinely', purpose, 32));
  const cipherKey = derive('secrets');
  const digestKey = derive('digests');
  const fingerprint = derive('fingerprint').toString('hex', 0, 8);

  return {
    fingerprint,
    sessionSecret: derive('sessions').toString('base64'),
    mismatch: (await fitsDatabase(sql, fingerprint))
      ? undefined
      : `The key in ${source} is not the one that encrypted this database's secrets. Set ROUTINELY_SECRET_KEY to that key; until then this process takes no run that needs secrets.`,
    digest: (text) => createHmac('sha256', digestKey).update(text).digest('hex'),
    seal(text, owner) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv('aes-256-gcm', cipherKey, nonce).setAAD(Buffer.from(owner));
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
    },
    unseal(sealed, owner) {
      const bytes = Buffer.from(sealed, 'base64');
      const decipher = createDecipheriv('aes-256-gcm', cipherKey, bytes.subarray(0, NONCE_BYTES));
      decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    },
  };
}

/** The first key to open a database is its key. */
async function fitsDatabase(sql: Sql, fingerprint: string): Promise<boolean> {
  await sql.query(`INSERT INTO "Setting" VALUES ('key-fingerprint', $1) ON CONFLICT DO NOTHING`, [fingerprint]);
  const [row] = await sql.query<{ value: string }>(`SELECT value FROM "Setting" WHERE name = 'key-fingerprint'`, []);
  return row?.value === fingerprint;
}

async function readKeyFile(dataDir: string): Promise<string> {
  const file = join(dataDir, 'secret-key');
  if (!existsSync(file)) {
    await prepareDataFolder(dataDir);
    // A link appears whole, and fails if another process was first.
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
    await link(draft, file).catch((error) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
    await rm(draft);
    await syncToDisk(dataDir);
  }
  return (await readFile(file, 'utf8')).trim();
}
