import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { scriptedRun, usageOf } from './testing/scripted';

const steps = (...names) => `workflow: [${names.map((name) => `{ step: ${name}, agent: worker }`).join(', ')}]`;

/** Each step takes `turns` turns that may cost `most` and do cost `usd`. */
async function spender(yaml, { turns, most, usd, tokens = 100 }, options = {}) {
  const seen = { turns: 0, inFlight: 0, mostInFlight: 0 };
  async function turn() {
    seen.turns++;
    seen.mostInFlight = Math.max(seen.mostInFlight, ++seen.inFlight);
    await nextTurn();
    seen.inFlight--;
    return { value: 1, usage: usageOf(usd, tokens) };
  }
  async function script(context) {
    for (let n = 1; n <= turns; n++) await context.once(`turn ${n}`, turn, { spends: { usd: most, tokens } });
  }
  return { run: await scriptedRun(yaml, script, options), seen };
}

it('holds across parallel steps, and one raise frees them all with nothing repeated', async () => {
  const yaml = `constraints: { max_cost: 1 }\n${steps('a', 'b', 'c', 'd')}`;
  const { run, seen } = await spender(yaml, { turns: 10, most: 0.375, usd: 0.125 });
  const parked = await run.drive();
  expect(parked).toMatchObject({ status: 'needs_review', cost_usd: 0.75 });
  expect(parked.reviews.map(({ kind }) => kind)).toEqual(['budget']);
  expect(seen.mostInFlight).toBe(2);

  const again = await run.decide('b', 'approve');
  expect(again).toMatchObject({ status: 'needs_review', cost_usd: 1.75 });
  const done = await run.decide('a', { action: 'approve', values: { max_cost: 6 } });
  expect(done).toMatchObject({ status: 'succeeded', cost_usd: 5, reviews: [] });
  expect(seen.turns).toBe(40);
});

it('fails every step that waits when the raise is refused, and keeps the review while one still waits', async () => {
  const yaml = `constraints: { max_cost: 0 }\n${steps('a', 'b', 'c')}`;
  const { run } = await spender(yaml, { turns: 1, most: 0.01, usd: 0.01 });
  const [{ id }] = (await run.drive()).reviews;
  expect((await run.resume('a')).reviews).toMatchObject([{ id }]);
  const failed = { status: 'failed', error: { type: 'resource.exhausted' } };
  expect(await run.decide('b', 'reject')).toMatchObject({ steps: { a: failed, b: failed, c: failed }, reviews: [] });
});

it('caps tokens where the price is unknown, and never calls that cost zero', async () => {
  const yaml = `constraints: { max_tokens: 250 }\n${steps('a')}`;
  const { run, seen } = await spender(yaml, { turns: 3, most: null, usd: null });
  expect(await run.drive()).toMatchObject({
    cost_usd: null,
    steps: { a: { status: 'needs_review', cost_usd: null, tokens: 200 } },
    reviews: [{ pause: { unit: 'max_tokens', suggested: 500 } }],
  });
  expect((await run.decide('a', 'reject')).steps.a).toMatchObject({
    status: 'failed',
    error: { type: 'resource.exhausted' },
  });
  await run.resume();
  expect([(await run.decide('a', 'approve')).status, seen.turns]).toEqual(['succeeded', 3]);
});

it('buys a shorter reply with a small budget, and parks if that was too short', async () => {
  const shares = [];
  async function turn({ share }) {
    shares.push(share);
    return { value: 'whole', usage: usageOf(0.5), starved: share < 1 };
  }
  const spends = { usd: 1.75, tokens: 9, least: { usd: 0.25, tokens: 1 } };
  const yaml = `constraints: { max_cost: 1 }\n${steps('a')}`;
  const run = await scriptedRun(yaml, (context) => context.once('turn 1', turn, { spends }));
  expect(await run.drive()).toMatchObject({ status: 'needs_review', cost_usd: 0.5 });
  const done = await run.decide('a', { action: 'approve', values: { max_cost: 3 } });
  expect(done).toMatchObject({ cost_usd: 1, steps: { a: { output: 'whole' } } });
  expect(shares).toEqual([0.5, 1]);
});

it('fails the step where nobody can raise the budget', async () => {
  const yaml = `constraints: { max_cost: 0 }\n${steps('a')}`;
  const { run, seen } = await spender(yaml, { turns: 1, most: 0.01, usd: 0.01 }, { canPark: false });
  expect((await run.drive()).steps.a.error).toMatchObject({ type: 'resource.exhausted' });
  expect(seen.turns).toBe(0);
});
