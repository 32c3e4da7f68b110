import { afterAll, beforeAll, expect, it } from 'vitest';
import { startMessagesServer, toolUse } from '@/server/agents/model/testing/messages-server';
import { runIdAt } from '@/server/engine/run-id';
import { shelveRun } from '@/server/engine/testing/runs';
import { databaseShelf } from '@/server/engine/testing/shelves';
import { openTestStore } from '@/server/engine/testing/store';
import { serve } from '@/server/platform/http/testing/loopback';
import { EXPORT_FORMATS } from '../export-formats';
import { prune } from '../retention/prune';
import { listRuns } from '../runs/history';
import { exportHeals } from './export';
import { storedFailures } from './failures';
import { healingReport, questionOf, runsBehind } from './report';
import { fillHistory } from './testing/history';

const DAY_MS = 86_400_000;
const ZONE = 'Asia/Kathmandu';
const ALL = { time_zone: ZONE, period: '30d' };
let store: Awaited<ReturnType<typeof openTestStore>>;

beforeAll(async () => {
  store = await openTestStore();
  await fillHistory(store.database, { runs: 9_000, days: 40, failureRate: 0.5 });
});
afterAll(() => store.close());

async function flaky(...statuses) {
  return (await serve((_, response) => response.writeHead(statuses.shift() ?? 200).end('answer'))).url;
}
const fetching = (url, more = '') => `workflow: [{ step: fetch, agent: http, inputs: { url: "${url}" }, ${more} }]`;
const create = (yaml, options = {}, id = undefined) =>
  shelveRun((run) => databaseShelf(store, Object.assign(run, id && { id })), yaml, options);
const rowsOf = ({ id }) => store.database.prisma.heal.findMany({ where: { runId: id }, orderBy: { attempt: 'asc' } });
const resultsOf = async (run) => (await rowsOf(run)).map(({ result }) => result);
const totals = async (filter = {}) => (await healingReport(store, { ...ALL, ...filter })).totals;

async function exported(filter, format) {
  let text = '';
  for await (const piece of exportHeals(store, { ...ALL, ...filter }, EXPORT_FORMATS[format])) text += piece;
  return text;
}

/** Counted from the events alone. */
async function expectRowsToFollowEvents(run) {
  const events = await run.events();
  const ends = events.filter(({ type }) => type === 'call.ended');
  const expected = events.flatMap((event, index) => {
    if (event.type !== 'heal.decided') return [];
    const attempt = events.slice(0, index).filter(({ type }) => type === 'call.started').length;
    const [failed, retry] = ends.slice(attempt - 1);
    const row = { attempt, errorType: event.heal.errorType, at: new Date(failed.at) };
    if (event.heal.outcome !== 'retry') return { ...row, result: 'none', spentMs: 0 };
    if (!retry) return { ...row, result: 'pending' };
    return { ...row, result: retry.failure ? 'failed' : 'succeeded', spentMs: retry.at - failed.at };
  });
  expect(await rowsOf(run)).toMatchObject(expected);
}

it("adds up each routine's cost, and counts the runs with no price apart", async () => {
  const rows = await store.database.query(`
    SELECT routine, count(*)::int AS runs, sum("costUsd") AS cost, (count(*) - count("costUsd"))::int AS unpriced_runs
    FROM "Run" WHERE "costUsd" IS DISTINCT FROM 0 GROUP BY routine ORDER BY cost DESC`);
  const { spending } = await healingReport(store, { ...ALL, period: '90d' });
  expect(spending).toEqual(rows.map(({ cost, ...row }) => ({ ...row, cost_usd: expect.closeTo(cost, 4) })));
  expect(spending.map(({ unpriced_runs }) => unpriced_runs > 0).sort()).toEqual([false, true]);
});

it.each(['before', 'after'])('agrees with the events after a crash %s each commit', async (moment) => {
  const before = await totals({ routine: 'test' });
  let [runs, heals] = [0, 0];
  for (let hasCrashed = true; hasCrashed; ) {
    const run = await create(fetching(await flaky(503, 502)));
    let left = ++runs;
    const driving = await run.start((journal) => ({
      ...journal,
      async write(entry) {
        if (--left > 0) return journal.write(entry);
        if (moment === 'after') await journal.write(entry);
        throw new Error('crash');
      },
    }));
    hasCrashed = await driving.finished.then(
      () => false,
      () => true,
    );
    await expectRowsToFollowEvents(run);
    if ((await run.report()).status !== 'succeeded') await run.drive();
    await expectRowsToFollowEvents(run);
    heals += (await run.events()).filter(({ type }) => type === 'heal.decided').length;
  }
  const after = await totals({ routine: 'test' });
  expect(runs).toBeGreaterThan(3);
  expect([after.heals - before.heals, after.runs_saved - before.runs_saved]).toEqual([heals, runs]);
});

it('takes nothing from a worker that lost its claim', async () => {
  const run = await create(fetching(await flaky(503)));
  const driving = await run.start((journal) => ({
    ...journal,
    async write(entry) {
      if (entry.heals.length > 0) {
        await store.database.query('UPDATE "Run" SET epoch = epoch + 1 WHERE id = $1', [run.id]);
      }
      return journal.write(entry);
    },
  }));
  await expect(driving.finished).rejects.toThrow(/taken the run over/);
  expect(await rowsOf(run)).toEqual([]);
});

it.each(['cancel', 'resume'])('does not credit a heal whose wait a %s ended', async (type) => {
  const { url } = await serve((request, response) => response.writeHead(429, { 'retry-after': 300 }).end(request.url));
  const run = await create(fetching(url, 'heal: { max_attempts: 1 }'));
  expect([(await run.drive()).status, await resultsOf(run)]).toEqual(['waiting', ['pending']]);
  await run.send({ type, from: ['fetch'] });
  await run.drive();
  if (type === 'cancel') await run.resume();
  expect(await resultsOf(run)).toEqual(['stopped', 'pending']);
});

it.each([
  ['heal: { mode: ask }', 'accept', 'succeeded'],
  ['heal: { mode: ask }', 'reject', 'none'],
  ['heal: { mode: observe }', 'retry', 'none'],
  ['', 'accept', 'succeeded'],
])('counts a waiting patch as a heal only once it is accepted: %s, %s', async (key, action, result) => {
  const run = await create(fetching(await flaky(502), key).replace('url:', 'method: POST, url:'));
  await run.drive();
  expect(await resultsOf(run)).toEqual(['none']);
  const decisions = [{ step: 'fetch', decision: { action } }];
  await run.send({ type: 'decide', decisions, ticket: 't', seen: (await run.events()).length });
  expect([(await run.drive()).heal_count, await resultsOf(run)]).toEqual([result === 'none' ? 0 : 1, [result]]);
});

it('follows an old run that is resumed after it was rolled up', async () => {
  const id = `${runIdAt(Date.now() - 20 * DAY_MS)}zzzzzz`;
  const run = await create(fetching(await flaky(404, 429)), {}, id);
  await run.drive();
  const before = await totals({ routine: 'test' });
  expect(await store.database.prisma.runBlock.count({ where: { lastId: { gt: id } } })).toBe(1);
  await run.resume();
  await expectRowsToFollowEvents(run);
  expect(await totals({ routine: 'test' })).toMatchObject({
    failures: before.failures + 1,
    runs_failed: before.runs_failed - 1,
    runs_saved: before.runs_saved + 1,
  });
  expect(await store.database.prisma.staleRun.count()).toBe(0);
});

it.each([
  [{}, 'true'],
  [{ error_type: 'network.503', step: 'fetch' }, `"errorType" = 'network.503' AND step = 'fetch'`],
  [{ message: '错误：无法读取 <path>' }, `signature = '错误：无法读取 <path>'`],
  [{ weekday: 3, hour: 14 }, `to_char(at + interval '5:45', 'ID HH24') = '3 14'`],
])('gives the figures, runs and rows that SQL counts for %j', async (narrowing, condition) => {
  const filter = { ...ALL, ...narrowing };
  const report = await healingReport(store, filter);
  const rows = await store.database.query(
    `SELECT "runId", result, "spentMs" FROM "Heal" WHERE at >= $1::text::timestamp AND ${condition} ORDER BY "runId" DESC`,
    [report.slots[0].start],
  );
  expect(rows.length).toBeGreaterThan(10);
  expect(report.totals).toMatchObject({
    failures: rows.length,
    succeeded: rows.filter(({ result }) => result === 'succeeded').length,
    spent_ms: rows.reduce((sum, { spentMs }) => sum + spentMs, 0),
  });

  async function listed(set) {
    const ids = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await listRuns(store, { behind: { set, filter }, cursor, limit: 1_000 });
      ids.push(...page.items.map(({ id }) => id));
      cursor = page.next_cursor;
    }
    return ids;
  }
  expect(await listed('failure')).toEqual([...new Set(rows.map(({ runId }) => runId))]);
  expect(await listed('saved')).toHaveLength(report.totals.runs_saved);
  const lines = (await exported(narrowing, 'ndjson')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).run)).toEqual(rows.map(({ runId }) => runId));
});

it('counts the runs of each routine as SQL does, and flags those over a fifth', async () => {
  const { slots, routines } = await healingReport(store, { ...ALL, action: 'add_delay' });
  const counted = await store.database.query(
    `SELECT routine AS name, count(*)::int AS runs, count(h."runId")::int AS runs_healed
     FROM "Run" LEFT JOIN (SELECT DISTINCT "runId" FROM "Heal" WHERE action = 'add_delay' AND result <> 'none') h ON id = "runId"
     WHERE "createdAt" >= $1::text::timestamp GROUP BY routine`,
    [slots[0].start],
  );
  for (const row of counted) {
    const flagged = row.runs_healed * 5 > row.runs;
    expect(routines.rows.find(({ name }) => name === row.name)).toMatchObject({ ...row, flagged });
  }
  expect(new Set(routines.rows.map(({ flagged }) => flagged)).size).toBe(2);
});

it('keeps a bounded, masked excerpt, and exports it as text', async () => {
  const command = `seq 9000; printf '=HYPERLINK(\\"中文\\") %s ghp_%036d' $KEY 7 >&2; exit 3`;
  const yaml = `workflow: [{ step: say, agent: shell, inputs: { command: "${command}", env: { KEY: "{{ secrets.KEY }}" } } }]`;
  const run = await create(yaml, { secrets: { KEY: 'hunter2-value' } });
  await run.drive();
  const failures = await storedFailures(store, { limit: 1_200 });
  const { failure } = failures.find((stored) => stored.run === run.id);
  expect([failure.exitCode, failure.text.length]).toEqual([3, 4_000]);
  expect(new Set(failures.map(({ run, step, attempt }) => run + step + attempt)).size).toBe(1_200);

  const csv = await exported({ step: 'say' }, 'csv');
  expect(csv).toMatch(/^\ufefftime,run,.*\r\n.*,"'=HYPERLINK\(""中文""\) .*\r\n$/);
  expect(csv + JSON.stringify(await rowsOf(run))).not.toMatch(/hunter2|ghp_/);
});

it('keeps the body of a printed private key out of its rows and exports', async () => {
  const body = 'c2VjcmV0'.repeat(8);
  const command = `echo -----BEGIN PRIVATE KEY-----; for n in $(seq 26); do echo ${body}; done; echo -----END PRIVATE KEY-----; exit 3`;
  const run = await create(`workflow: [{ step: pem, agent: shell, inputs: { command: "${command}" } }]`);
  await run.drive();
  const kept = (await exported({ step: 'pem' }, 'csv')) + JSON.stringify(await rowsOf(run));
  expect(kept).toContain('END PRIVATE KEY');
  expect(kept).not.toContain('c2VjcmV0');
});

it("counts a repair as a heal, with its agent's cost", async () => {
  const model = await startMessagesServer([toolUse('Write', { file_path: 'made', content: 'x' }), 'Made it.']);
  const yaml = `
agents: [{ name: fixer, model: haiku, tools: [Write] }]
workflow: [{ step: make, agent: set, check: { file: made }, heal: { repair: fixer } }]`;
  const run = await create(yaml, { env: model.env });
  const { cost_usd } = await run.drive();
  expect(cost_usd).toBeGreaterThan(0);
  expect(await rowsOf(run)).toMatchObject([
    { action: 'repair', result: 'succeeded', costUsd: expect.closeTo(cost_usd, 7) },
  ]);
});

// Last, since it takes the history away.
it('lets runs and reports go on during a pruning, and counts and lists only the runs that it leaves', async () => {
  const filter = { ...ALL, period: '90d' };
  const failed = async () =>
    (await store.database.query('SELECT "runId" FROM "Heal" ORDER BY "runId" DESC', [])).map(({ runId }) => runId);
  const list = runsBehind(store, questionOf(filter), { set: 'failure' });
  const listed = (await list.next()).value;
  const meanwhile = [];
  // A pruning that kept a lock or a transaction from one batch to the next would never get its answer.
  async function mayGoOn() {
    if (meanwhile.length < 3) {
      const run = await create('workflow: [{ step: a, agent: set }]');
      const [{ status }] = await Promise.all([run.drive(), healingReport(store, filter)]);
      meanwhile.push(status);
    }
    return true;
  }
  // All of the first block, and a part of the second.
  expect((await prune(store.database, { runs: 18 }, { mayGoOn })).runs).toBeGreaterThan(4_000);
  expect(meanwhile).toEqual(Array(3).fill('succeeded'));
  for await (const ids of list) listed.push(...ids);
  expect(listed).toEqual([...new Set(await failed())]);
  const { totals, routines } = await healingReport(store, filter);
  expect(totals.failures).toBe((await failed()).length);
  expect(routines.rows.reduce((sum, { runs }) => sum + runs, 0)).toBe(await store.database.prisma.run.count());
});
