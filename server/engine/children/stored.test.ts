import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { choicesFor } from '@/lib/review/choices';
import { privateLane, SHARED_LANE } from '@/server/queue/queue';
import { healingReport } from '@/server/services/healing/report';
import { decideReviews } from '@/server/services/reviews/decide';
import { reportOf, runReader } from '@/server/services/runs/records';
import { databaseCache, removeExpiredOutputs } from '../cache-table';
import { systemClock } from '../clock';
import { newRunId } from '../run-id';
import { deliver } from '../store/inbox';
import { prepareRun } from '../testing/runs';
import { usageOf } from '../testing/scripted';
import { dumpOf, openTestStore } from '../testing/store';
import { startWorker } from '../worker/worker';
import { databaseChildren } from './database';

let shared: Awaited<ReturnType<typeof openTestStore>>;
beforeAll(async () => {
  shared = await openTestStore();
});
afterAll(() => shared.close());

/** A worker of its own for a routine, and the `routines` that it calls. `script` stands in for every model. */
async function project(yaml, routines = {}, { script = undefined, ...options } = {}) {
  const files = Object.fromEntries(Object.entries(routines).map(([name, text]) => [`routines/${name}.yaml`, text]));
  const env = { ANTHROPIC_API_KEY: 'never used' };
  const { stored, engine, readFile } = await prepareRun(yaml, { files, env, clock: systemClock, ...options });
  const store = { ...shared, lane: privateLane() };
  const { findAgent } = engine;
  engine.findAgent = (agent) =>
    agent.kind === 'model' ? { safety: () => 'repeatable', call: script } : findAgent(agent);
  engine.children = databaseChildren(store, store.createRun);
  engine.cache = databaseCache(store);
  const app = {
    ...store,
    readRun: runReader(store.database, store.snapshots),
    worker: undefined,
    project: async () => undefined,
  };
  const restart = () => (app.worker = startWorker(store, store.snapshots, engine));
  restart();
  onTestFinished(() => app.worker.stop(0));
  const report = async (id) => reportOf(await app.readRun(id));
  async function becomes(id, status) {
    const isThere = async () => [status, 'failed'].includes((await report(id)).status);
    await expect.poll(isThere, { timeout: 40_000, interval: 30 }).toBe(true);
    const found = await report(id);
    expect(found.status, found.error?.message).toBe(status);
    return found;
  }
  async function start(changes = {}) {
    const id = newRunId();
    await store.createRun({ ...stored, ...changes, id, actor: 'test', lane: store.lane });
    app.worker.adopt(id);
    return id;
  }
  const childrenOf = (parentId) => store.database.prisma.run.findMany({ where: { parentId } });
  const run = async (changes = {}) => becomes(await start(changes), 'succeeded');
  return { app, engine, stored, readFile, start, run, restart, becomes, childrenOf };
}

const OWNER = { name: 'Ada', role: 'admin' };

test('a worker that dies just after making a child leaves one child', async () => {
  const child = 'workflow: [{ step: a, agent: shell, inputs: { command: "echo ran >> log" }, idempotent: true }]';
  const { app, engine, start, restart, becomes, childrenOf } = await project('workflow: [{ step: a, agent: child }]', {
    child,
  });
  const { children } = engine;
  const create = children.start;
  let isMade = false;
  children.start = async (run) => {
    await create(run);
    isMade = true;
    await new Promise(() => {});
  };
  const id = await start();
  await expect.poll(() => isMade, { timeout: 40_000 }).toBe(true);
  await app.worker.stop(0);
  children.start = create;
  restart().adopt(id);
  await becomes(id, 'succeeded');
  expect(await childrenOf(id)).toMatchObject([{ status: 'succeeded', parentStep: 'a', depth: 1 }]);
});

test('more parents than a worker has places for all get their children run', async () => {
  const routines = {
    middle:
      'inputs: { n: {} }\nworkflow: [{ step: a, agent: filter-python, inputs: { repos: [] } }]\noutputs: "{{ n }}"',
  };
  const items = Array.from({ length: 210 }, (_, index) => index);
  const yaml = `workflow: [{ step: a, agent: middle, for_each: [${items}], max_parallel: 210, inputs: { n: "{{ item }}" } }]`;
  expect((await (await project(yaml, routines)).run()).steps.a.output).toEqual(items);
});

test('parallel children share the budget, one raise frees them all, and each cost counts once', async () => {
  const child = 'agents: [{ name: m, output_schema: {} }]\nworkflow: [{ step: a, agent: m }]';
  let turns = 0;
  const script = async (_, context) => {
    const turn = async () => ({ value: ++turns, usage: usageOf(0.25) });
    return { output: await context.once('turn', turn, { spends: { usd: 0.3, tokens: 100 } }) };
  };
  const yaml = 'constraints: { max_cost: 1 }\nworkflow: [{ step: a, agent: middle, for_each: [1, 2, 3, 4, 5] }]';
  const middle = 'workflow: [{ step: down, agent: child }]';
  const { app, start, becomes } = await project(yaml, { middle, child }, { script });
  const id = await start();
  const parked = await becomes(id, 'needs_review');
  expect({ turns, cost: parked.cost_usd }).toEqual({ turns: 3, cost: 0.75 });
  expect(parked.reviews).toMatchObject(Array(2).fill({ kind: 'budget', pause: { run: id, limit: 1, spent: 0.75 } }));

  await decideReviews(app, OWNER, [parked.reviews[0].id], { decision: { action: 'approve' } });
  expect(await becomes(id, 'succeeded')).toMatchObject({ cost_usd: 1.25, steps: { a: { cost_usd: 1.25 } } });
  const { spending } = await healingReport(app, { time_zone: 'UTC', period: '30d' });
  expect(spending).toMatchObject([{ routine: 'test', runs: 1, cost_usd: 1.25 }]);
});

test("starting a step over cancels the child that waited, and a child's wait is no work", async () => {
  const gate = 'workflow: [{ step: ok, agent: approval, inputs: { title: Go? } }]';
  const { app, start, becomes, childrenOf } = await project('workflow: [{ step: a, agent: gate }]', { gate });
  const id = await start();
  const first = (await becomes(id, 'waiting')).steps.a.child_run;
  expect((await app.readRun(id)).state.work.calls).toBe(0);
  await deliver(app, id, { type: 'resume', from: ['a'], by: 'test' });
  await becomes(first, 'cancelled');
  await becomes(id, 'waiting');
  await deliver(app, id, { type: 'cancel', by: 'test' });
  await becomes(id, 'cancelled');
  expect(await childrenOf(id)).toMatchObject([{ status: 'cancelled' }, { status: 'cancelled' }]);
});

test('an approval in a called routine is not passed by skipping or supplying the call', async () => {
  const gate = 'workflow: [{ step: ok, agent: approval, inputs: { title: Go? } }]';
  const between = 'workflow: [{ step: ask, agent: gate }]';
  const yaml = 'workflow: [{ step: a, agent: between }, { step: deploy, agent: set, depends_on: [a] }]';
  const { app, start, becomes } = await project(yaml, { between, gate });
  const id = await start();
  await deliver(app, (await becomes(id, 'waiting')).steps.a.child_run, { type: 'cancel', by: 'test' });
  await becomes(id, 'failed');
  const choices = choicesFor((await app.readRun(id)).state, 'a', Date.now());
  expect(choices.filter(({ refusal }) => refusal?.includes('with an approval')).map(({ action }) => action)).toEqual([
    'supply',
    'skip',
  ]);
});

test('the cache answers only the same call, keeps only what passed, and holds no secret in clear', async () => {
  const yaml = `
inputs: { word: { default: one } }
agents:
  - name: login
    command: [sh, -c, 'echo call >> calls; echo x > made; echo "{ \\"token\\": \\"minted-$KEY\\" }"']
    env: { KEY: "{{ secrets.KEY }}" }
workflow:
  - { step: a, agent: login, cache: 1h, secret: [token], inputs: { word: "{{ word }}" }, check: [{ file: made }, 'word != "bad"'] }
  - { step: use, agent: shell, inputs: { command: "echo {{ workflow.a.output.token }} | tee used; test {{ word }} != last || rm made" } }`;
  const { app, engine, stored, run, start, becomes, readFile } = await project(
    yaml,
    {},
    { secrets: { KEY: 'hunter2' } },
  );
  const calls = async () => (await readFile('calls')).split('\n').length - 1;
  const rows = () => app.database.query('SELECT * FROM "CachedOutput"', []);

  expect((await run()).steps.a.cached).toBeUndefined();
  const [{ expiresAt }] = await app.database.prisma.cachedOutput.findMany();
  expect((expiresAt.getTime() - Date.now()) / 3_600_000).toBeCloseTo(1, 0);
  const again = await run();
  expect([again.steps.a.cached, await calls(), await readFile('used')]).toEqual([true, 1, 'minted-hunter2\n']);
  expect(JSON.stringify(await rows()) + (await dumpOf(app, again.id))).not.toMatch(/minted|hunter2/);

  await becomes(await start({ inputs: { word: 'bad' } }), 'failed');
  expect(await rows()).toHaveLength(1);
  const misses = [
    { vault: { secrets: { KEY: 'other' }, known: [['KEY', 'other']] } },
    { snapshot: { ...stored.snapshot, config: { region: 'eu' } } },
    { snapshot: { ...stored.snapshot, ignoresCache: true } },
    { inputs: { word: 'last' } },
    // The file that the check wants is gone.
    {},
  ];
  for (const changes of misses) expect((await run(changes)).steps.a.cached).toBeUndefined();
  expect(await calls()).toBe(7);

  await engine.cache.put('old', { output: 1 }, Date.now() - 1);
  expect([await engine.cache.get('old'), (await rows()).length]).toEqual([undefined, 5]);
  await removeExpiredOutputs(app.database);
  expect(await rows()).toHaveLength(4);
});

test('a parent keeps its slot while it is put down and its child works', async () => {
  const child = 'workflow: [{ step: a, agent: shell, inputs: { command: "until test -e go; do sleep 0.05; done" } }]';
  const { app, engine, start, becomes } = await project('concurrency: 1\nworkflow: [{ step: a, agent: child }]', {
    child,
  });
  const ids = [await start(), await start()];
  const rowOf = (id) => app.database.prisma.run.findUnique({ where: { id } });
  await expect.poll(() => rowOf(ids[0]), { timeout: 40_000 }).toMatchObject({ status: 'running', job: null });
  expect((await Promise.all(ids.map(rowOf))).map(({ slotState }) => slotState)).toEqual(['held', 'waiting']);
  writeFileSync(join(engine.workDir, 'go'), '');
  for (const id of ids) await becomes(id, 'succeeded');
});

test('a cancel ends a run and its child when no worker has their labels', async () => {
  const child = 'workflow: [{ step: gate, agent: approval, inputs: { title: Go? } }]';
  const yaml = 'runs_on: gpu\nworkflow: [{ step: a, agent: child }]';
  shared.labels.push('gpu');
  onTestFinished(() => void shared.labels.splice(0));
  const { app, start, becomes } = await project(yaml, { child });
  const id = await start();
  await becomes(id, 'waiting');
  shared.labels.splice(0);
  await deliver(app, id, { type: 'cancel', by: 'Ada' });
  await becomes(id, 'cancelled');
});

test('a run that leaves its data folder while it waits for a slot is open to every worker', async () => {
  const yaml = 'concurrency: 1\nworkflow: [{ step: gate, agent: approval, inputs: { title: Go? } }]';
  const { app, stored, start, becomes } = await project(yaml);
  const { id: first } = await becomes(await start(), 'waiting');
  const id = newRunId();
  await app.createRun({ ...stored, id, actor: 'test', lane: SHARED_LANE, runsOn: ['@gone'] });
  await app.database.prisma.run.update({ where: { id }, data: { runsOn: null } });
  await deliver(app, first, { type: 'cancel', by: 'test' });
  await becomes(first, 'cancelled');
  expect(await app.queue.fetch(SHARED_LANE, 9)).toMatchObject([{ runId: id }]);
});
