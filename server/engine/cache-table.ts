import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import type { OutputCache } from './cache';
import type { Store } from './store/store';

const PUT = `
  INSERT INTO "CachedOutput" (key, sealed, "expiresAt") VALUES ($1, $2, $3::text::timestamp)
  ON CONFLICT (key) DO UPDATE SET sealed = excluded.sealed, "expiresAt" = excluded."expiresAt"`;
const GET = 'SELECT sealed FROM "CachedOutput" WHERE key = $1 AND "expiresAt" > $2::text::timestamp';
const TIDY_EVERY_MS = 60_000;

export function databaseCache({ database, key }: Pick<Store, 'database' | 'key'>): OutputCache {
  let tidyAt = 0;
  return {
    async get(identity) {
      const hash = key.digest(identity);
      const [row] = await database.query<{ sealed: string }>(GET, [hash, timestamp(Date.now())]);
      return row && JSON.parse(key.unseal(row.sealed, hash));
    },
    async put(identity, entry, expiresAt) {
      const hash = key.digest(identity);
      await database.query(PUT, [hash, key.seal(JSON.stringify(entry), hash), timestamp(expiresAt)]);
      // A project may never run a server, which does this by the hour.
      if (Date.now() < tidyAt) return;
      tidyAt = Date.now() + TIDY_EVERY_MS;
      await removeExpiredOutputs(database);
    },
  };
}

export async function removeExpiredOutputs(sql: Sql): Promise<void> {
  await sql.query('DELETE FROM "CachedOutput" WHERE "expiresAt" <= $1::text::timestamp', [timestamp(Date.now())]);
}
