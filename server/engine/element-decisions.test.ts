import { expect, it } from 'vitest';
import { refusalOf } from '@/lib/review/choices';
import { planResume } from '@/lib/run/resume';
import { shelveRun, statuses } from './testing/runs';
import { memoryShelf } from './testing/shelves';

const create = (yaml, options = undefined) => shelveRun(memoryShelf, yaml, options);
const each = (step, field = 'status') => step.elements.map((element) => element[field]);
const asked = ({ reviews }) => reviews.map(({ step }) => step);

/** Each element but the first fails once, in a way that opens a review. */
const FLAKY = `
workflow:
  - { step: list, agent: shell, inputs: { command: "test -e 0 && echo '[0]' || echo '[0,1,2,3]'", parse: json } }
  - step: each
    agent: shell
    for_each: "{{ workflow.list.output.json }}"
    inputs:
      command: "test -e {{ item }} || { touch {{ item }}; test {{ item }} = 0 || { echo No space left on device >&2; exit 1; }; }; printf {{ item }}"
  - { step: merge, agent: set, inputs: { all: "{{ workflow.each.output | compact | map: 'stdout' | join: ',' }}" } }`;

it('resumes only the failed elements, and the whole list when a step before it runs again', async () => {
  const routine = await create(FLAKY);
  expect(statuses(await routine.drive())).toMatchObject({ each: 'failed', merge: 'blocked' });
  const { steps, reviews } = await routine.resume();
  expect([each(steps.each, 'attempts'), steps.merge.output, reviews]).toEqual([[1, 2, 2, 2], { all: '0,1,2,3' }, []]);
  expect(each((await routine.resume('each[2]')).steps.each, 'attempts')).toEqual([1, 2, 3, 2]);
  const again = await routine.resume('list', 'each[3]');
  expect([each(again.steps.each, 'attempts'), again.steps.merge.output]).toEqual([[2], { all: '0' }]);
});

it('retries, skips and supplies one element at a time', async () => {
  const routine = await create(FLAKY);
  expect(asked(await routine.drive())).toEqual(['each[1]', 'each[2]', 'each[3]']);
  expect(asked(await routine.decide('each[1]', 'retry'))).toEqual(['each[2]', 'each[3]']);
  await routine.answer('each[2]', 'skip');
  const report = await routine.decide('each[3]', { action: 'supply', output: { stdout: 'mine' } });
  expect(report).toMatchObject({ status: 'succeeded', reviews: [], steps: { merge: { output: { all: '0,1,mine' } } } });
});

it('opens one review for a thousand failures, whose retry and skip reach only those', async () => {
  const list = Array.from({ length: 1_002 }, (_, n) => n);
  const yaml = `
inputs: { list: { type: array } }
workflow:
  - { step: each, agent: set, for_each: "{{ list }}", inputs: { n: "{{ item }}" }, check: output.n < 2 }
  - { step: merge, agent: set, inputs: { kept: "{{ workflow.each.output | compact }}" } }`;
  const routine = await create(yaml, { inputs: { list } });
  const { heal } = routine.engine;
  routine.engine.heal = (...args) => ({ ...heal(...args), outcome: 'escalate', reason: 'Look at it.' });
  const failed = await routine.drive();
  expect(failed.reviews).toMatchObject([{ step: 'each', title: expect.stringContaining('1000 of 1002 elements') }]);
  const retried = await routine.decide('each', 'retry');
  expect([asked(retried), each(retried.steps.each, 'attempts').slice(0, 3)]).toEqual([['each'], [1, 1, 2]]);
  expect((await routine.decide('each', 'skip')).steps.merge.output).toEqual({ kept: [{ n: 0 }, { n: 1 }] });
});

it('starts no more elements while ten wait for a decision', async () => {
  const yaml = `workflow: [{ step: each, agent: set, for_each: ${JSON.stringify(Array(30).fill(1))}, max_parallel: 1, check: false }]`;
  const routine = await create(yaml);
  const { heal } = routine.engine;
  const remedy = { action: 'retry', detail: '', patch: [] };
  routine.engine.heal = (...args) => ({ ...heal(...args), outcome: 'ask', remedy });
  const parked = await routine.drive();
  expect([parked.status, parked.steps.each.status, parked.reviews.length]).toEqual([
    'needs_review',
    'needs_review',
    10,
  ]);
  expect(refusalOf(await routine.state(), 'each', 'skip', 0)).toMatch(/one of its elements/);
  expect(asked(await routine.decide('each[3]', 'skip')).at(-1)).toBe('each[10]');
});

it('resumes a repeat at the round that failed, and gives up the rounds after one that runs again', async () => {
  const routine = await create(`
workflow:
  - step: loop
    agent: shell
    inputs: { command: "test {{ index }} != 1 || test -e once || { touch once; exit 1; }; printf {{ previous.stdout | default: '' }}x" }
    repeat: { until: output.stdout == "xxx", max: 5 }`);
  expect(each((await routine.drive()).steps.loop)).toEqual(['succeeded', 'failed']);
  expect(each((await routine.resume()).steps.loop, 'attempts')).toEqual([1, 2, 1]);
  const again = await routine.resume('loop[1]', 'loop[2]');
  expect([again.status, each(again.steps.loop, 'attempts')]).toEqual(['succeeded', [1, 3, 2]]);
});

const GATE = `
inputs: { list: { type: array } }
workflow:
  - { step: gate, agent: approval, for_each: "{{ list }}", max_parallel: 2, inputs: { title: "Ship {{ item }}?" } }
  - { step: ship, agent: set, depends_on: gate }`;

it('opens a gate only when every element is approved', async () => {
  const routine = await create(GATE, { inputs: { list: ['a', 'b', 'c'] } });
  expect(asked(await routine.drive())).toEqual(['gate[0]', 'gate[1]']);
  expect(planResume(await routine.state(), ['ship']).refusal).toMatch(/has not been given/);
  await routine.answer('gate[0]', 'approve');
  expect(asked(await routine.decide('gate[1]', 'reject'))).toEqual(['gate[2]']);
  expect(statuses(await routine.decide('gate[2]', 'approve'))).toEqual({ gate: 'failed', ship: 'blocked' });
  const state = await routine.state();
  expect(planResume(state, []).refusal).toMatch(/"gate\[1\]" was rejected/);
  for (const action of ['skip', 'supply']) expect(refusalOf(state, 'gate', action, 0)).toMatch(/is an approval/);
  await routine.resume('gate[1]');
  expect((await routine.decide('gate[1]', 'approve')).status).toBe('succeeded');

  const nothing = await create(GATE, { inputs: { list: [] } });
  expect(statuses(await nothing.drive())).toEqual({ gate: 'skipped', ship: 'skipped' });
});

it('cancels the elements that are left, cleans up, and resumes with them', async () => {
  const routine = await create(`
workflow:
  - step: each
    agent: shell
    for_each: [0, 1, 2]
    max_parallel: 1
    idempotent: true
    inputs: { command: "test {{ item }} != 1 || test -e held || { touch held; sleep 60; }" }
  - { step: clean, agent: set, for_each: [a, b], depends_on: each, always: true }`);
  const driving = await routine.start();
  await expect.poll(() => routine.readFile('held'), { timeout: 20_000 }).toBe('');
  await routine.send({ type: 'cancel' });
  await driving.finished;
  const cancelled = await routine.report();
  expect(statuses(cancelled)).toEqual({ each: 'cancelled', clean: 'succeeded' });
  expect(each(cancelled.steps.each)).toEqual(['succeeded', 'cancelled', 'cancelled']);
  const resumed = await routine.resume();
  expect([resumed.status, each(resumed.steps.each, 'attempts')]).toEqual(['succeeded', [1, 2, 1]]);
});
