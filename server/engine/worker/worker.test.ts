import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { Outage } from '@/server/platform/errors';
import { privateLane, SHARED_LANE } from '@/server/queue/queue';
import { systemClock } from '../clock';
import { ClaimLost } from '../journal/journal';
import { deliver } from '../store/inbox';
import { prepareRun, shelveRun } from '../testing/runs';
import { databaseShelf } from '../testing/shelves';
import { dumpOf, openTestStore } from '../testing/store';
import { claimRuns } from './claim';
import { sweep } from './sweep';
import { startWorker } from './worker';

let shared: Awaited<ReturnType<typeof openTestStore>>;
beforeAll(async () => {
  shared = await openTestStore();
});
afterAll(() => shared.close());

const PATIENT = { timeout: 30_000 };
const rowOf = (id) => shared.database.prisma.run.findUnique({ where: { id }, include: { reviews: true } });
const becomes = (id, status) => expect.poll(async () => (await rowOf(id)).status, PATIENT).toBe(status);

async function queued(yaml, options = {}) {
  const { stored, engine, readFile } = await prepareRun(yaml, { clock: systemClock, ...options });
  const store = { ...shared, lane: privateLane() };
  await store.createRun({ ...stored, actor: 'test', lane: store.lane });
  function work(changes = {}) {
    const worker = startWorker({ ...store, ...changes }, store.snapshots, engine);
    worker.adopt(stored.id);
    onTestFinished(() => worker.stop(0));
    return worker;
  }
  return { id: stored.id, stored, store, engine, work, readFile };
}

const TICKING = `
workflow: [{ step: tick, agent: shell, inputs: { command: "echo $$ > pid; while true; do echo tick; sleep 0.05; done" } }]
`;

async function pidOf({ readFile }) {
  await expect.poll(() => readFile('pid'), PATIENT).toMatch(/\n/);
  return Number(await readFile('pid'));
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

it('writes nothing once it has lost its claim, and its command dies', async () => {
  const routine = await shelveRun((run) => databaseShelf(shared, run), TICKING);
  const stale = await routine.start();
  const pid = await pidOf(routine);
  const { journal } = await routine.claim();
  const atTakeover = await routine.dump();

  await expect(stale.finished).rejects.toBeInstanceOf(ClaimLost);
  await expect.poll(() => isAlive(pid), PATIENT).toBe(false);
  expect(await routine.dump()).toBe(atTakeover);
  expect(await journal.readInbox(0)).toEqual([]);
});

it('notices a lost claim while its command is silent', async () => {
  const run = await queued('workflow: [{ step: a, agent: shell, inputs: { command: "echo $$ > pid; sleep 100" } }]');
  run.work();
  const pid = await pidOf(run);
  await shared.database.query('UPDATE "Run" SET epoch = epoch + 1 WHERE id = $1', [run.id]);
  await expect.poll(() => isAlive(pid), PATIENT).toBe(false);
  await becomes(run.id, 'needs_review');
  expect((await rowOf(run.id)).reviews).toMatchObject([{ step: 'a', kind: 'failure', closedAt: null }]);

  await deliver(run.store, run.id, { type: 'cancel', by: 'test' });
  await becomes(run.id, 'cancelled');
  expect((await rowOf(run.id)).reviews[0].closedAt).not.toBeNull();
});

it('gives a run to one of two jobs', async () => {
  const { id, store } = await queued('workflow: [{ step: a, agent: set }]');
  await store.queue.send([{ id, lane: store.lane }], store.database);
  const jobs = await store.queue.fetch(store.lane, 10);
  expect(jobs).toHaveLength(2);
  const claims = await Promise.all(jobs.map((job) => claimRuns(store, [job])));
  expect(claims.flat()).toHaveLength(1);
});

it.each([
  ['a server', SHARED_LANE],
  ['another command', privateLane()],
])("sends a child's news to %s once that has taken over the parent from its command", async (_, lane) => {
  const { id, store } = await queued('workflow: [{ step: a, agent: set }]');
  const update = (data) => store.database.prisma.run.update({ where: { id }, data });
  await update({ replyLane: store.lane });
  await claimRuns({ ...store, lane }, await store.queue.fetch(store.lane, 1));
  await update({ job: null });
  await deliver({ ...store, lane: SHARED_LANE }, id, { type: 'child', news: { status: 'succeeded' } });
  expect(await store.queue.fetch(lane, 9)).toMatchObject([{ runId: id }]);
});

it('leaves a run alone that has a job coming or a worker on it', async () => {
  const run = await queued(TICKING);
  await sweep(run.store, [run.id]);
  expect((await rowOf(run.id)).epoch).toBe(0);
  run.work();
  await pidOf(run);
  await sweep({ ...shared, lane: privateLane() }, [run.id]);
  expect((await rowOf(run.id)).epoch).toBe(1);
});

it('wakes a run whose job was lost', async () => {
  const { id, store, work } = await queued('workflow: [{ step: a, agent: set }]');
  await store.queue.finish((await store.queue.fetch(store.lane, 1)).map((job) => job.id));
  work();
  await becomes(id, 'succeeded');
});

it('keeps no job for a parked run, and wakes it when its time has come', async () => {
  // This clock is slow by an hour, so that the run's long wait is over in a moment of real time.
  let behind = 3_600_000;
  const clock = { ...systemClock, now: () => Date.now() - behind };
  const run = await queued('workflow: [{ step: a, agent: set, inputs: { delay_seconds: 3603 } }]', { clock });
  run.work();
  await becomes(run.id, 'waiting');
  behind = 0;
  expect((await rowOf(run.id)).job).toBeNull();
  await becomes(run.id, 'succeeded');
});

it('takes no run that needs secrets with the wrong key', async () => {
  const yaml = 'workflow: [{ step: a, agent: set, inputs: { a: "{{ secrets.A }}" } }]';
  const run = await queued(yaml, { secrets: { A: 'plain-secret' } });
  const jobs = await run.store.queue.fetch(run.store.lane, 1);
  expect(await claimRuns({ ...run.store, key: { mismatch: 'wrong' } }, jobs)).toEqual([]);
  await run.store.queue.finish(jobs.map((job) => job.id));
  run.work();
  await becomes(run.id, 'succeeded');
  expect(await dumpOf(shared, run.id)).not.toContain('plain-secret');
});

it('drives more runs than it has room for at once, each once', async () => {
  const run = await queued('workflow: [{ step: a, agent: set }, { step: b, agent: set, depends_on: [a] }]');
  const ids = Array.from({ length: 450 }, (_, n) => `${run.id}-${n}`);
  await Promise.all(ids.map((id) => run.store.createRun({ ...run.stored, id, actor: 'test', lane: run.store.lane })));
  run.work();
  const done = { id: { in: ids }, status: 'succeeded', epoch: 1 };
  await expect.poll(() => shared.database.prisma.run.count({ where: done }), PATIENT).toBe(450);
});

it('rides out a write that fails for a moment', async () => {
  const run = await queued('workflow: [{ step: a, agent: shell, inputs: { command: echo once >> effects } }]');
  let failures = 2;
  const query = (text, values, name) =>
    name === 'commit' && failures-- > 0
      ? Promise.reject(new Error('a blip'))
      : shared.database.query(text, values, name);
  run.work({ database: { ...shared.database, query } });
  await becomes(run.id, 'succeeded');
  expect([failures < 0, (await rowOf(run.id)).epoch, await run.readFile('effects')]).toEqual([true, 1, 'once\n']);
});

it.each(['lost', 'busy'])('fails no step that finds the database %s during its call', async (reason) => {
  const step = '{ step: a, agent: shell, idempotent: true, inputs: { command: echo once >> effects } }';
  const run = await queued(`workflow: [${step}]`);
  let outages = 1;
  run.engine.readSandbox = async () => {
    if (outages-- > 0) throw new Outage(reason, 'Not now.');
  };
  run.work();
  await expect.poll(async () => (await rowOf(run.id)).endedAt, PATIENT).not.toBeNull();
  expect([outages < 0, (await rowOf(run.id)).status, await run.readFile('effects')]).toEqual([
    true,
    'succeeded',
    'once\n',
  ]);
});
