import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PGlite, type Transaction } from '@electric-sql/pglite';
import type { SqlDriverAdapter, SqlDriverAdapterFactory } from '@prisma/driver-adapter-utils';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { MEGABYTE } from '@/lib/limits';
import { syncToDisk } from '../data-folder';
import { messageOf, UserError } from '../errors';
import { repeat } from '../repeat';
import type { Database, Sql } from './database';
import { isDiskFull, namingOutages } from './outages';
import { fullUnder, openPGlite, type Queries } from './pglite';

const VACUUM_INTERVAL_MS = 60_000;
const TRIM_INTERVAL_MS = 5_000;
const MOST_LOG_BYTES = 64 * MEGABYTE;

/** The caller holds the folder's lock: PGlite takes none, and two processes on one folder lose commits. */
export async function openEmbedded(dataDir: string): Promise<Database> {
  const folder = join(dataDir, 'database');
  let pglite: Queries;
  try {
    if (!existsSync(folder)) await initialise(folder);
    pglite = await openPGlite(folder);
  } catch (error) {
    throw new UserError(
      'unavailable',
      `Cannot open the embedded database in ${folder}: ${messageOf(error)}. Check that the disk has room and that the folder is yours.`,
    );
  }
  const database = namingOutages(
    {
      ...sqlOver(pglite),
      embedded: true,
      adapter: adapterOver(pglite),
      transaction: (work) => pglite.transaction((transaction) => work(sqlOver(transaction))),
      listen: async () => {},
      async close() {
        await Promise.all([vacuum.stop(), trimmer.stop()]);
        await pglite.close();
      },
    },
    (fault) => (isDiskFull(fault) ? fullUnder(folder) : undefined),
  );
  const vacuum = repeat('tidy the database', VACUUM_INTERVAL_MS, () => vacuumBusyTables(database));
  const trimmer = repeat('trim the write-ahead log', TRIM_INTERVAL_MS, () => trimLog(database));
  return database;
}

/** By itself the adapter calls a failed commit a success, and leaves a failed rollback unhandled. */
function adapterOver(pglite: Queries): SqlDriverAdapterFactory {
  const factory = new PrismaPGlite(pglite as PGlite);

  async function startTransaction(): ReturnType<SqlDriverAdapter['startTransaction']> {
    let outcome: Promise<unknown> | undefined;
    const transaction: Queries['transaction'] = (work) =>
      (outcome = pglite.transaction((inner) => {
        const { rollback } = inner;
        return work(Object.assign(inner, { rollback: () => rollback().catch(() => {}) }));
      }));
    const started = await (await new PrismaPGlite({ ...pglite, transaction } as PGlite).connect()).startTransaction();
    const commit = started.commit.bind(started);
    return Object.assign(started, { commit: () => commit().then(async () => void (await outcome)) });
  }

  return {
    provider: factory.provider,
    adapterName: factory.adapterName,
    // With one connection, every transaction is serializable, whatever level is asked for.
    connect: async () => Object.assign(await factory.connect(), { startTransaction }),
  };
}

function sqlOver(client: Queries | Transaction): Sql {
  return {
    query: async <Row>(text: string, values: unknown[]) => (await client.query<Row>(text, values)).rows,
    script: async (text) => (await client.exec(text)).flatMap((result) => result.rows),
  };
}

/** A kill during the first start leaves a folder that never opens, so the folder gets its name only when whole. */
async function initialise(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  const paths = (await readdir(draft, { recursive: true })).map((name) => join(draft, name));
  // Four at a time is what Node's thread pool does, and stays far from the limit on open files.
  for (let index = 0; index < paths.length; index += 4)
    await Promise.all(paths.slice(index, index + 4).map(syncToDisk));
  await syncToDisk(draft);
  await rename(draft, folder);
  await syncToDisk(dirname(folder));
}

/** PGlite has no checkpointer. Its log would keep all that was written since the start, and a crash replay it all. */
export async function trimLog(sql: Sql): Promise<void> {
  const due = await sql.query('SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_insert_lsn() - redo_lsn > $1', [
    MOST_LOG_BYTES,
  ]);
  if (due.length > 0) await sql.script('CHECKPOINT');
}

/** PGlite has no autovacuum, and counts changes only when told to. These are autovacuum's default thresholds. */
export async function vacuumBusyTables(sql: Sql): Promise<void> {
  await sql.script('SELECT pg_stat_force_next_flush()');
  const tables = await sql.query<{ name: string }>(
    `SELECT relid::regclass::text AS name FROM pg_stat_user_tables JOIN pg_class ON pg_class.oid = relid
     WHERE n_dead_tup > 50 + 0.2 * reltuples OR n_mod_since_analyze > 50 + 0.1 * reltuples`,
    [],
  );
  for (const { name } of tables) await sql.script(`VACUUM (ANALYZE) ${name}`);
}
