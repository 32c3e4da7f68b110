import { openBus } from '@/server/platform/bus';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage } from '@/server/platform/database/testing/storage';
import { loadKey } from '@/server/platform/secrets/key';
import { readSettings } from '@/server/platform/settings';
import { openQueue, privateLane } from '@/server/queue/queue';
import { groupCommitter } from '../store/commit';
import { runCreator } from '../store/new-runs';
import { openSnapshots } from '../store/snapshots';

/** A real database and queue, with no worker. */
export async function openTestStore() {
  const storage = await createStorage();
  const settings = readSettings(storage.dataDir, storage.env);
  const database = await openDatabase(settings);
  const queue = await openQueue(database);
  const bus = await openBus(database, 'test');
  const store = { database, queue, bus, key: await loadKey(settings, database), lane: privateLane(), labels: [] };
  const snapshots = openSnapshots(database);
  return {
    ...store,
    snapshots,
    createRun: runCreator(store, snapshots),
    commit: groupCommitter(store),
    async close() {
      await queue.close();
      await bus.flush();
      await database.close();
      await storage.remove();
    },
  };
}

/** Everything that the database holds about a run, as text. */
export async function dumpOf({ database }, id) {
  const tables = ['EventChunk', 'LogChunk', 'Blob', 'Review', 'InboxMessage'];
  const rows = [await database.query('SELECT * FROM "Run" WHERE id = $1', [id])];
  for (const table of tables) rows.push(await database.query(`SELECT * FROM "${table}" WHERE "runId" = $1`, [id]));
  return JSON.stringify(rows);
}
