import { onTestFinished } from 'vitest';
import { appRouter } from '@/server/api/router';
import { testWorkspace } from '@/server/cli/testing/workspace';
import { openDatabase } from '@/server/platform/database/open';
import { readSettings } from '@/server/platform/settings';
import { openRuntime } from '@/server/runtime';

/** A project and its database, on which a server can be started and stopped in this process. */
export async function testProject(files) {
  const workspace = await testWorkspace(files);
  const settingsWith = (env = {}) => readSettings(workspace.dir, { ...workspace.env, ...env });
  const database = await openDatabase(settingsWith());
  let running = null;
  async function stop() {
    const { runtime, own } = running ?? {};
    running = null;
    await runtime?.close(1_000);
    await own?.close();
  }
  onTestFinished(() => stop().then(() => database.close()));

  return {
    ...workspace,
    database,
    settingsWith,
    stop,
    async start(env = {}) {
      await stop();
      // On a Postgres server, a process is known by its connections, which have to end with it.
      const own = database.embedded ? undefined : await openDatabase(settingsWith());
      running = { own, runtime: await openRuntime(settingsWith(env), own ?? database, { role: 'server' }) };
      const { app } = running.runtime;
      const as = (role) =>
        appRouter.createCaller({ app, actor: { name: 'owner', role, kind: 'person', groups: [] }, via: 'api' });
      const api = as('admin');
      return { app, as, api, run: (routine, more = {}) => api.runs.execute({ routine, wait: true, ...more }) };
    },
    /** Every row of every table of every schema, with bytes spelled out. */
    async dump() {
      const tables = await database.query(
        `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname !~ '^(pg_catalog|information_schema)$'`,
        [],
      );
      const rows = await Promise.all(
        tables.map(({ name }) => database.query(`SELECT t::text AS row FROM ${name} t`, [])),
      );
      const text = rows.flatMap((table) => table.map(({ row }) => row)).join('\n');
      return text.replace(/\\x((?:[\da-f]{2})+)/g, (_, hex) => Buffer.from(hex, 'hex').toString());
    },
  };
}
