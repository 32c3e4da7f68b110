import fs from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openEmbedded, trimLog, vacuumBusyTables } from './embedded';
import { testStorage } from './testing/storage';

async function opened() {
  const database = await openEmbedded((await testStorage({ embedded: true })).dataDir);
  onTestFinished(() => database.close());
  await database.script('CREATE TABLE numbers (n int)');
  return database;
}

it('syncs each commit to the disk', async () => {
  const database = await opened();
  const fsync = vi.spyOn(fs, 'fsyncSync');
  syncBuiltinESMExports();
  for (let n = 0; n < 20; n++) await database.query('INSERT INTO numbers VALUES ($1)', [n]);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(20);
});

it('reports a transaction that fails at its commit', async () => {
  const database = await opened();
  await database.script('ALTER TABLE numbers ADD UNIQUE (n) DEFERRABLE INITIALLY DEFERRED');
  await expect(database.transaction((sql) => sql.script('INSERT INTO numbers VALUES (1), (1)'))).rejects.toThrow();
  const throughPrisma = database.prisma.$transaction(
    (prisma) => prisma.$executeRaw`INSERT INTO numbers VALUES (1), (1)`,
  );
  await expect(throughPrisma).rejects.toThrow(/duplicate key/);
});

it('reuses the room of deleted rows', async () => {
  const database = await opened();
  const sizes = [];
  for (let round = 0; round < 3; round++) {
    await database.script('INSERT INTO numbers SELECT generate_series(1, 20000)');
    sizes.push((await database.query(`SELECT pg_relation_size('numbers') AS size`, []))[0].size);
    await database.script('DELETE FROM numbers');
    await vacuumBusyTables(database);
  }
  expect(sizes[2]).toBe(sizes[0]);
});

it('lets go of its write-ahead log once that is long', async () => {
  const database = await opened();
  const replaysFrom = async () => (await database.script('SELECT redo_lsn FROM pg_control_checkpoint()'))[0].redo_lsn;
  const first = await replaysFrom();
  await trimLog(database);
  expect(await replaysFrom()).toBe(first);
  await database.script('INSERT INTO numbers VALUES (1); SELECT pg_switch_wal();'.repeat(6));
  await trimLog(database);
  expect(await replaysFrom()).not.toBe(first);
});

it('starts afresh after a first start that was cut off', async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'routinely-data-'));
  onTestFinished(() => rm(dataDir, { recursive: true }));
  await mkdir(join(dataDir, 'database.new'));
  await writeFile(join(dataDir, 'database.new', 'PG_VERSION'), '1');
  const database = await openEmbedded(dataDir);
  expect(await database.query('SELECT 1 AS one', [])).toEqual([{ one: 1 }]);
  await database.close();
  expect(await readdir(dataDir)).toEqual(['database']);
});
