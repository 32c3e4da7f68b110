import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { renderValue } from '@/lib/template/render';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { LEASE_SECONDS } from '@/server/queue/queue';
import { systemClock } from '../clock';
import { prepareRun } from '../testing/runs';
import { openTestStore } from '../testing/store';
import { startWorker } from './worker';

describe.runIf(POSTGRES_URL)('a frozen process', () => {
  let store: Awaited<ReturnType<typeof openTestStore>>;
  beforeAll(async () => {
    store = await openTestStore();
  });
  afterAll(() => store.close());

  it('loses the locks of its transaction, and commits none of it when it wakes', async () => {
    const { database } = store;
    const insert = (sql, value) => sql.query(`INSERT INTO "Setting" VALUES ('contested', $1)`, [value]);
    let other: Promise<unknown>;
    const frozen = database.transaction(async (sql) => {
      await insert(sql, 'frozen');
      other = insert(database, 'other');
      await other;
    });
    await expect(frozen).rejects.toThrow();
    await other;
    expect(await database.prisma.setting.findUnique({ where: { name: 'contested' } })).toMatchObject({
      value: 'other',
    });
  });

  it('is not one whose thread a template keeps for as long as it may', async () => {
    const endless = '{% for a in all %}{% for b in all %}{% for c in all %}{% endfor %}{% endfor %}{% endfor %}';
    const rows = await store.database.transaction(async (sql) => {
      expect(() => renderValue(endless, { names: { all: Array(5_000).fill(0) } })).toThrow('time limit');
      return sql.script('SELECT 1 AS one');
    });
    expect(rows).toEqual([{ one: 1 }]);
  });

  it('starts no step whose start it had committed before its lease ran out', async () => {
    const yaml = 'workflow: [{ step: a, agent: shell, inputs: { command: echo late >> effects } }]';
    const { stored, engine, readFile } = await prepareRun(yaml, { clock: systemClock });
    await store.createRun({ ...stored, actor: 'test', lane: store.lane });

    const now = performance.now.bind(performance);
    let frozenMs = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + frozenMs);
    async function query(text, values, name) {
      const rows = await store.database.query(text, values, name);
      if (JSON.stringify(values).includes('call.started')) frozenMs = LEASE_SECONDS * 1000;
      return rows;
    }
    const worker = startWorker({ ...store, database: { ...store.database, query } }, store.snapshots, engine);
    worker.adopt(stored.id);
    onTestFinished(() => worker.stop(0).finally(() => clock.mockRestore()));

    const status = async () => (await store.database.prisma.run.findUnique({ where: { id: stored.id } })).status;
    await expect.poll(status, { timeout: 30_000 }).toMatch(/needs_review|succeeded/);
    expect([await status(), await readFile('effects')]).toEqual(['needs_review', undefined]);
  });
});
