import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Sql } from '../database/database';
import { UserError } from '../errors';
import type { Settings } from '../settings';
import { ensureKeyFile, keyFileIn, nextKeyFileIn, promoteNextKey, readNextKey } from './key-file';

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

export async function loadKey({ secretKey, dataDir }: Settings, sql: Sql): Promise<Key> {
  // First, since it waits for a rotation that is under way.
  const known = await fingerprintOfDatabase(sql);
  const source = secretKey ? 'ROUTINELY_SECRET_KEY' : keyFileIn(dataDir);
  const next = secretKey ? undefined : await readNextKey(dataDir);
  if (next && keyFrom(next, nextKeyFileIn(dataDir)).fingerprint === known) await promoteNextKey(dataDir);
  const key = keyFrom(secretKey ?? (await ensureKeyFile(dataDir, source)), source);
  if ((known ?? (await claimDatabase(sql, key))) === key.fingerprint) return key;
  const mismatch = `The key in ${source} is not the one that encrypted this database's secrets, so no run that needs secrets can start or go on. Restore that key there${secretKey ? '' : ', or set ROUTINELY_SECRET_KEY to it'}. If it is lost, "routinely key reset" starts over with a new one.`;
  return { ...key, mismatch };
}

/** A worker never makes a key or gives the database one. False while the database has none. */
export async function hasKeyOfDatabase(settings: Settings, sql: Sql): Promise<boolean> {
  if ((await fingerprintOfDatabase(sql)) === undefined) return false;
  const { secretKey, dataDir } = settings;
  const file = keyFileIn(dataDir);
  const refuse = (fault: string) =>
    new UserError(
      'invalid',
      `${fault} Set ROUTINELY_SECRET_KEY to the server's key, which is its own ROUTINELY_SECRET_KEY or the file "secret-key" in its data folder.`,
    );
  if (!secretKey && !existsSync(file)) throw refuse('This worker has no key.');
  if ((await loadKey(settings, sql)).mismatch)
    throw refuse(`The key in ${secretKey ? 'ROUTINELY_SECRET_KEY' : file} is not this database's.`);
  return true;
}

/** `source` says where `material` is from, for messages. */
export function keyFrom(material: string, source: string): Key {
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

export async function fingerprintOfDatabase(sql: Sql): Promise<string | undefined> {
  const text = `SELECT value FROM "Setting" WHERE name = 'key-fingerprint' FOR SHARE`;
  return (await sql.query<{ value: string }>(text, []))[0]?.value;
}

/** The first key to open a database is its key. */
async function claimDatabase(sql: Sql, { fingerprint }: Key): Promise<string | undefined> {
  await sql.query(`INSERT INTO "Setting" VALUES ('key-fingerprint', $1) ON CONFLICT DO NOTHING`, [fingerprint]);
  return fingerprintOfDatabase(sql);
}
