import { afterAll, beforeAll, expect, test } from 'vitest';
import { pagesOf } from '@/lib/pages';
import { openTestStore } from '@/server/engine/testing/store';
import { audit } from '../audit/audit';
import { announce } from '../audit/intents';
import { listAudit } from '../audit/log';
import { ROWS_IN_SLICE, scanBack } from '../scan-back';
import { fillRuns } from '../testing/many-runs';
import { listRuns } from './history';
import { conditionsOf } from './search';

const RUNS = 2 * ROWS_IN_SLICE + 500;
let store: Awaited<ReturnType<typeof openTestStore>>;

beforeAll(async () => {
  store = await openTestStore();
  await fillRuns(store.database, RUNS, Date.parse('2030-04-15'));
});
afterAll(() => store.close());

test('each filter pages through exactly the runs that match', async () => {
  const rows = await store.database.prisma.run.findMany({ orderBy: { id: 'desc' } });
  // The clocks go forward on that day.
  const isOnTheDay = ({ createdAt }) =>
    createdAt >= new Date('2030-03-10T05:00Z') && createdAt < new Date('2030-03-11T04:00Z');
  const cases = [
    [{ person: 'person-2' }, (run) => run.actor === 'person-2'],
    [{ person: 'token:ci', routine: 'routine-3' }, (run) => run.actor === 'token:ci' && run.routine === 'routine-3'],
    [{ trigger: 'page' }, (run) => run.trigger === 'page'],
    [{ version: 2, environment: 'staging' }, (run) => run.version === 2 && run.environment === 'staging'],
    [{ status: 'failed', routine: 'routine-0' }, (run) => run.status === 'failed' && run.routine === 'routine-0'],
    [{ error_type: 'rare.error' }, (run) => run.error?.includes('rare.error')],
    [{ text: 'ORDER-7.' }, (run) => run.inputs.includes('order-7.')],
    [{ from: '2030-03-10', to: '2030-03-10', time_zone: 'America/New_York' }, isOnTheDay],
  ];
  for (const [filter, matches] of cases) {
    const ids = [];
    for await (const page of pagesOf(({ cursor }) => listRuns(store, { ...filter, cursor, limit: 25 }), RUNS))
      ids.push(...page.map(({ id }) => id));
    expect(ids, JSON.stringify(filter)).toEqual(rows.filter(matches).map(({ id }) => id));
    expect(ids).not.toEqual([]);
  }
  for (const filter of [{ text: '%' }, { text: 'order_7' }, { error_type: 'rare' }])
    expect((await listRuns(store, { ...filter, limit: 1 })).items).toEqual([]);
});

test('a search with no time left reads one slice, and goes on where it stopped', async () => {
  const scan = { table: 'Run', ...conditionsOf({ text: 'order-7.' }), limit: 50 };
  const pages = [await scanBack(store.database, scan, 0)];
  while (pages.at(-1).cursor) pages.push(await scanBack(store.database, { ...scan, cursor: pages.at(-1).cursor }, 0));
  expect(pages.map(({ ids, isCutShort }) => [ids.length, isCutShort])).toEqual([
    [0, true],
    [0, true],
    [1, false],
  ]);
});

test('the database refuses to change the audit log', async () => {
  const { database } = store;
  const before = await database.prisma.auditEntry.count();
  expect(before).toBe(await database.prisma.run.count({ where: { trigger: { not: 'schedule' } } }));
  for (const statement of [`UPDATE "AuditEntry" SET actor = ''`, 'DELETE FROM "AuditEntry"', 'TRUNCATE "AuditEntry"'])
    await expect(database.script(statement)).rejects.toThrow('append-only');
  expect(await database.prisma.auditEntry.count()).toBe(before);
});

test('a change that a crash cut off becomes an entry, and one under way does not', async () => {
  await audit(store, { name: 'owner' }, { action: 'rule.saved', subject: 'a\0\ud800', detail: { text: '\0' } });
  await announce(store.database, 'owner', 'page', 'files.save');
  await store.database.prisma.auditIntent.updateMany({ data: { at: new Date(Date.now() - 3_600_000) } });
  await announce(store.database, 'owner', 'page', 'files.rename');
  expect((await listAudit(store, { starts: 'hidden', limit: 5 })).items).toMatchObject([
    { action: 'change.unconfirmed', subject: 'files.save', actor: 'owner', via: 'page' },
    { subject: 'a\ufffd\ufffd', detail: { text: '\0' }, via: 'server' },
  ]);
});
