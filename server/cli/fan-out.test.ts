import { expect, test } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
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

test('the examples fan out, plan and hold a council', async () => {
  const workspace = await testWorkspace({}, { storage: false });
  await workspace.run('init');
  const tasks = ['docs-reader', 'code-reader'].map((specialist) => ({ specialist, task: 'Look.' }));
  const replies = {
    'fan-out': [],
    planner: [{ tasks }, { answer: 'Found.' }, { answer: 'Found.' }, { answer: 'All.' }],
    council: [
      { proposal: 'x'.repeat(2_001) },
      { proposal: 'Yes.' },
      ...Array(3).fill({ objections: ['Risky.'] }),
      { verdict: 'accept', reasons: 'Sound.' },
    ],
  };
  const [fanOut, planner, council] = await Promise.all(
    Object.entries(replies).map(async ([name, outputs]) => {
      const { env } = await startMessagesServer(outputs.map((output) => submit(output)));
      workspace.write({
        [`${name}.env`]: Object.entries(env)
          .map((pair) => pair.join('='))
          .join('\n'),
      });
      return (await workspace.json(`run ${name} --local --env-file ${name}.env`)).json;
    }),
  );
  expect(fanOut.outputs).toEqual({ counts: [5, 5, 7], total: 17 });
  expect(planner.steps.work.elements.map(({ agent }) => agent)).toEqual(['docs-reader', 'code-reader']);
  expect(planner.steps.work.cost_usd).toBeGreaterThan(0);
  expect([planner.outputs, council.outputs]).toEqual([
    { answer: 'All.' },
    { proposal: 'Yes.', verdict: 'accept', reasons: 'Sound.' },
  ]);
});
