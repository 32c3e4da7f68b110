import { randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UserError } from '../errors';
import { sha256 } from '../hash';
import { PACKAGE_DIR } from '../package';
import type { Database, Sql } from './database';

interface Migration {
  name: string;
  sql: string;
}

export async function readMigrations(): Promise<Migration[]> {
  const folder = join(PACKAGE_DIR, 'prisma', 'migrations');
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(join(folder, name, 'migration.sql'), 'utf8') })),
  );
}

// The table that Prisma's own tools keep, so that they can read this database too.
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies what is missing, all or nothing. Processes that start together take turns. */
export async function migrate(database: Database): Promise<void> {
  const migrations = await readMigrations();
  try {
    await database.transaction((sql) => applyMissing(sql, migrations));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      'unavailable',
      `Cannot set up the database: ${messageOf(error)}. Nothing was changed. Routinely needs a database of its own, and the right to create tables in it.`,
    );
  }
}

export async function applyMissing(sql: Sql, migrations: Migration[]): Promise<void> {
  await sql.script(`SELECT pg_advisory_xact_lock(hashtext('routinely migrations')); ${CREATE_HISTORY}`);
  const rows = await sql.query<{ name: string }>('SELECT migration_name AS name FROM _prisma_migrations', []);
  const applied = new Set(rows.map((row) => row.name));

  const foreign = [...applied].find((name) => !migrations.some((migration) => migration.name === name));
  if (foreign) {
    throw new UserError(
      'unavailable',
      `The database has the migration "${foreign}", so it belongs to a newer Routinely or to another program. Upgrade Routinely, or use another database.`,
    );
  }
  for (const migration of migrations.filter(({ name }) => !applied.has(name))) {
    await sql.script(migration.sql);
    await sql.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), sha256(migration.sql), migration.name],
    );
  }
}
