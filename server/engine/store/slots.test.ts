import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { privateLane } from '@/server/queue/queue';
import { runReader } from '@/server/services/runs/records';
import { slotWaitOf } from '@/server/services/runs/waits';
import { databaseChildren } from '../children/database';
import { systemClock } from '../clock';
import { newRunId } from '../run-id';
import { prepareRun } from '../testing/runs';
import { openTestStore } from '../testing/store';
import { startWorker } from '../worker/worker';
import { deliver } from './inbox';

let shared: Awaited<ReturnType<typeof openTestStore>>;
beforeAll(async () => {
  shared = await openTestStore();
});
afterAll(() => shared.close());

const PATIENT = { timeout: 30_000, interval: 20 };
const rowOf = (id) => shared.database.prisma.run.findUnique({ where: { id } });
const becomes = (id, status) => expect.poll(async () => (await rowOf(id)).status, PATIENT).toBe(status);

/** A routine whose step "work" notes its call and lasts until the test ends it. "tidy" cleans up in the same way. */
async function limited(concurrency, more = '') {
  const yaml = `
inputs: { name: { type: string, default: "" }, group: { default: null } }
concurrency: ${concurrency}
agents: [{ name: hold, command: [unused] }]
workflow:
  - { step: work, agent: hold, heal: false, inputs: { name: "{{ name }}" } }
${more}`;
  const { stored, engine } = await prepareRun(yaml, { clock: systemClock });
  const snapshot = { ...stored.snapshot, routine: { ...stored.snapshot.routine, name: newRunId() } };
  const store = { ...shared, lane: privateLane() };
  const calls = [];
  const enders = new Map();
  const hold = {
    safety: () => 'once',
    call: ({ inputs: { name } }, { signal }) =>
      new Promise((resolve, reject) => {
        calls.push(name);
        enders.set(name, resolve);
        signal.addEventListener('abort', reject);
      }),
  };
  const findAgent = (agent) => (agent.name === 'hold' ? hold : engine.findAgent(agent));
  return {
    calls,
    store,
    called: (...names) => expect.poll(() => calls, PATIENT).toEqual(names),
    end: (name, result = { output: null }) => enders.get(name)(result),
    send: (id, message) => deliver(store, id, { by: 'test', ...message }),
    async start(name, { group = null, ...cause } = {}) {
      const id = newRunId();
      await store.createRun({
        ...stored,
        ...cause,
        id,
        snapshot,
        inputs: { name, group },
        actor: 't',
        lane: store.lane,
      });
      return id;
    },
    work(lent = { findAgent }) {
      const worker = startWorker(store, store.snapshots, { ...engine, ...lent });
      onTestFinished(() => worker.stop(0));
      return worker;
    },
  };
}

it('lets exactly one run proceed when the holder crashes and a queued run is cancelled', async () => {
  const line = await limited(1);
  const ids = [];
  for (const name of 'abcd') ids.push(await line.start(name));
  const [a, b, c, d] = ids;
  const first = line.work();
  await line.called('a');
  await first.stop(0);
  expect(await slotWaitOf(line.store, d)).toEqual({
    key: null,
    limit: 1,
    ahead: 2,
    holders: [{ id: a, status: 'running', is_stranded: true }],
  });

  const second = line.work();
  await line.send(b, { type: 'cancel' });
  await becomes(b, 'cancelled');
  expect(line.calls).toEqual(['a']);
  // Its call may have taken effect, so it needs review, and gives up its slot.
  second.adopt(a);
  await becomes(a, 'needs_review');
  await line.called('a', 'c');

  // It goes on at the end of the line, and a stray message costs a run neither its place nor its turn.
  await line.send(a, { type: 'resume', from: ['work'] });
  await becomes(a, 'queued');
  await line.send(d, { type: 'resume', from: [] });
  await expect.poll(async () => (await rowOf(d)).eventCount, PATIENT).toBeGreaterThan(0);
  expect([(await slotWaitOf(line.store, a)).ahead, line.calls]).toEqual([1, ['a', 'c']]);
  line.end('c', { failure: { message: 'broken' } });
  await line.called('a', 'c', 'd');
  await line.send(c, { type: 'resume', from: [] });
  await becomes(c, 'queued');
  line.end('d');
  await line.called('a', 'c', 'd', 'a');
  line.end('a');
  await line.called('a', 'c', 'd', 'a', 'c');
});

it('gives each key its own limit, and a waiting run keeps its slot', async () => {
  const line = await limited(
    '{ limit: 2, key: "{{ group }}" }',
    '  - { step: gate, agent: approval, depends_on: [work], inputs: { title: Go } }',
  );
  const odd = `汇\0${'x'.repeat(9_000)}`;
  const [a, , c] = await Promise.all([...'abc'].map((name) => line.start(name, { group: odd })));
  await line.start('other', { group: { pr: 7 } });
  line.work();
  await expect.poll(() => line.calls.toSorted(), PATIENT).toEqual(['a', 'b', 'other']);
  line.end('a');
  await becomes(a, 'waiting');
  expect(await slotWaitOf(line.store, c)).toMatchObject({ limit: 2, ahead: 0, holders: [{ status: 'waiting' }, {}] });
  await line.send(a, { type: 'cancel' });
  await expect.poll(() => line.calls.at(-1), PATIENT).toBe('c');

  const unreadable = await limited('{ key: "pr-{{ trigger.body.number }}" }');
  await expect(unreadable.start('a')).rejects.toThrow(/did not start. In the "key" of "concurrency"/);
});

it('cancels previous runs, and starts the newest only after their clean-up', async () => {
  const tidy = '  - { step: tidy, agent: hold, always: true, depends_on: [work], inputs: { name: tidy } }';
  const line = await limited('{ cancel_previous: true }', tidy);
  line.work();
  const a = await line.start('a');
  await line.called('a');
  await line.send(a, { type: 'cancel' });
  await line.called('a', 'tidy');
  const [b, c] = await Promise.all([line.start('b'), line.start('c')]);
  await becomes(b, 'cancelled');
  expect([(await rowOf(a)).status, line.calls]).toEqual(['running', ['a', 'tidy']]);
  line.end('tidy');
  await line.called('a', 'tidy', 'c');
  const d = await line.start('d');
  await line.called('a', 'tidy', 'c', 'tidy');
  expect((await runReader(shared.database, shared.snapshots)(c)).state.replacedBy).toBe(d);
});

it('refuses a child that could never get its slot, and no other', async () => {
  const [left, right, wide] = [await limited(1), await limited(1), await limited(2)];
  const [a, b, c] = [await left.start('a'), await right.start('b'), await wide.start('c')];
  await expect(left.start('own', { parentId: a })).rejects.toThrow('would wait for ever');
  const between = await wide.start('between', { parentId: a });
  await right.start('waits for b', { parentId: between });
  await expect(left.start('waits for a', { parentId: b })).rejects.toThrow('would wait for ever');
  // "c" can end, and then this one has its slot.
  const last = await wide.start('waits for c', { parentId: b });
  expect((await slotWaitOf(wide.store, last)).holders.map(({ id }) => id)).toEqual([c, between]);
});

it('keeps to the limit and the order across two workers', async () => {
  const line = await limited(3);
  let [atOnce, most] = [0, 0];
  const started = [];
  const counting = {
    safety: () => 'once',
    async call({ inputs }) {
      most = Math.max(most, ++atOnce);
      started.push(Number(inputs.name));
      await expect.poll(() => most, PATIENT).toBe(3);
      atOnce--;
      return { output: null };
    },
  };
  for (const _ of 'ab') line.work({ findAgent: () => counting });
  const ids = await Promise.all(Array.from({ length: 30 }, (_, n) => line.start(String(n))));
  for (const id of ids) await becomes(id, 'succeeded');
  expect([most, started.length]).toEqual([3, 30]);
  // A run starts only once all but two of those before it have ended.
  expect(started.filter((n, place) => n > place + 2)).toEqual([]);
});

it('fails the step whose child is refused, again at a resume, and frees the slot', async () => {
  const files = { 'routines/inner.yaml': 'concurrency: 1\nworkflow: [{ step: a, agent: set }]' };
  const { stored, engine } = await prepareRun('concurrency: 1\nworkflow: [{ step: call, agent: inner }]', { files });
  // The checker refuses a circle of routines, but runs of different versions can still make one.
  const snapshot = { ...stored.snapshot, routine: { ...stored.snapshot.routine, name: 'inner' } };
  const store = { ...shared, lane: privateLane() };
  const worker = startWorker(store, store.snapshots, { ...engine, children: databaseChildren(store, store.createRun) });
  onTestFinished(() => worker.stop(0));
  await store.createRun({ ...stored, snapshot, actor: 'test', lane: store.lane });
  await becomes(stored.id, 'failed');
  const first = await rowOf(stored.id);
  await deliver(store, stored.id, { type: 'resume', from: [], by: 'test' });
  await expect.poll(async () => (await rowOf(stored.id)).endedAt > first.endedAt, PATIENT).toBe(true);
  const refused = { status: 'failed', slotState: null, error: expect.stringContaining('would wait for ever') };
  expect([first, await rowOf(stored.id)]).toMatchObject([refused, refused]);
});
