import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { eventually, testWorkspace } from './testing/workspace';

const [COUNT, BEFORE_KILL, AT_ONCE] = [1_000, 500, 8];

test('after kill -9 in the middle of 1,000 elements, each has run once', async () => {
  let isHolding = true;
  const calls: number[] = [];
  const server = await serve((request, response) => {
    calls.push(Number(request.url.slice(1)));
    if (!isHolding || calls.length <= BEFORE_KILL) response.end();
  });
  const list = Array.from({ length: COUNT }, (_, n) => n);
  const step = {
    step: 'post',
    agent: 'http',
    for_each: list,
    inputs: { url: `${server.url}/{{ item }}`, method: 'POST' },
  };
  const workspace = await testWorkspace({ 'routines/fan.yaml': JSON.stringify({ workflow: [step] }) });
  const run = workspace.start('run fan');
  await eventually(() => expect(calls).toHaveLength(BEFORE_KILL + AT_ONCE));
  await run.stop('SIGKILL');
  isHolding = false;

  const [{ id }] = (await workspace.json('runs list')).json;
  const { code, json, stderr } = await workspace.json(`resume ${id}`);
  expect(calls.toSorted((a, b) => a - b)).toEqual(list);
  // Nobody knows whether the calls that were under way took effect.
  const inDoubt = calls.slice(BEFORE_KILL, BEFORE_KILL + AT_ONCE).map((n) => `post[${n}]`);
  expect({ code, reviews: json.reviews.map(({ step }) => step).sort() }).toEqual({ code: 3, reviews: inDoubt.sort() });
  expect(json.steps.post.elements.filter(({ status }) => status === 'succeeded')).toHaveLength(COUNT - AT_ONCE);
  expect(stderr.split('\n').length).toBeLessThan(20);
});
