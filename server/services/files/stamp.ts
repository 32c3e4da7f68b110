import { randomUUID } from 'node:crypto';
import type { Database, Sql } from '@/server/platform/database/database';

// The stamp changes with every write to versions and publications, so a start learns cheaply whether what it knows still holds.

const NAME = 'routines stamp';

/** Nobody else can write to an embedded database, so there it needs no query. */
const embedded = new WeakMap<Database, string>();

export async function readStamp(database: Database): Promise<string> {
  if (database.embedded) return embedded.get(database) ?? '';
  const rows = await database.query<{ value: string }>('SELECT value FROM "Setting" WHERE name = $1', [NAME], NAME);
  return rows[0]?.value ?? '';
}

/** A transaction that changes the stamp. */
export async function stamping<Result>(database: Database, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  if (database.embedded) return database.transaction(work).finally(() => embedded.set(database, randomUUID()));
  return database.transaction(async (sql) => {
    const result = await work(sql);
    await sql.query('INSERT INTO "Setting" VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2', [
      NAME,
      randomUUID(),
    ]);
    return result;
  });
}
