import { listen } from '@/server/api/listen';
import { publicListener } from '@/server/api/listeners';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage } from '@/server/platform/database/testing/storage';
import { readSettings } from '@/server/platform/settings';
import { openRuntime } from '@/server/runtime';

/** Servers in this process that share one new database, and nothing else. */
export async function openServers() {
  const storage = await createStorage();
  const database = await openDatabase(readSettings(storage.dataDir, storage.env));
  const closers = [];
  return {
    database,
    /** `envFor` gets the new server's address. Links lead to the newest server. */
    async start(envFor = async (_url) => ({})) {
      const port = await listen('127.0.0.1', 0);
      const settings = readSettings(storage.dataDir, { ...storage.env, ...(await envFor(port.url)) });
      const { app, close } = await openRuntime(settings, database, { role: 'command', pagesUrl: port.url });
      port.serve(publicListener(app, { host: '127.0.0.1' }));
      closers.push(port.close, () => close(0));
      return { app, url: port.url };
    },
    /** Every row of every table, as text. */
    async dump() {
      const tables = await database.query(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`, []);
      const rows = tables.map(({ tablename }) => database.query(`SELECT t::text FROM "${tablename}" t`, []));
      return JSON.stringify(await Promise.all(rows));
    },
    async close() {
      for (const close of closers) await close();
      await database.close();
      await storage.remove();
    },
  };
}
