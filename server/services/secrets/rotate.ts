import type { Database } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { fingerprintOfDatabase, keyFrom, loadKey } from '@/server/platform/secrets/key';
import { ensureKeyFile, keyFileIn, nextKeyFileIn, promoteNextKey } from '@/server/platform/secrets/key-file';
import { reseal } from '@/server/platform/secrets/reseal';
import { SEALED_COLUMNS } from '@/server/platform/secrets/sealed-columns';
import type { Settings } from '@/server/platform/settings';
import { changeKey } from './key-change';

const NEW_KEY = 'ROUTINELY_NEW_SECRET_KEY';

export interface Rotation {
  /** False when the database already had the new key. */
  rotated: boolean;
  /** The file that holds the new key. Null when ROUTINELY_SECRET_KEY has to. */
  key_file: string | null;
  resealed: number;
  /** Values that the old key could not open either. */
  unreadable: number;
}

/**
 * The new key is safe outside the database before the one transaction starts, so after a crash at any point a key that
 * still exists opens everything. For a key in the data folder, `loadKey` finishes the rest.
 */
export async function rotateKey(settings: Settings, database: Database): Promise<Rotation> {
  const { dataDir, secretKey, env } = settings;
  const given = env[NEW_KEY] ? keyFrom(env[NEW_KEY], NEW_KEY) : undefined;
  if (secretKey && !given) {
    throw new UserError(
      'invalid',
      `The key is in ROUTINELY_SECRET_KEY, which this command cannot change. Make a new one with "openssl rand -base64 32", keep it safe, and give it as ${NEW_KEY}.`,
    );
  }
  const rotation = { rotated: false, key_file: given ? null : keyFileIn(dataDir), resealed: 0, unreadable: 0 };
  if (given && given.fingerprint === (await fingerprintOfDatabase(database))) return rotation;
  const from = await loadKey(settings, database);
  if (from.mismatch) throw new UserError('unavailable', from.mismatch);

  const nextFile = nextKeyFileIn(dataDir);
  const to = given ?? keyFrom(await ensureKeyFile(dataDir, nextFile), nextFile);
  await changeKey(database, 'key.rotated', from.fingerprint, to, async (sql) => {
    for (const column of SEALED_COLUMNS) {
      const { resealed, unreadable } = await reseal(sql, column, from, to);
      rotation.resealed += resealed;
      rotation.unreadable += unreadable;
    }
  });
  if (!given) await promoteNextKey(dataDir);
  return { ...rotation, rotated: true };
}
