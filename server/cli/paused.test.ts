import { expect, test } from 'vitest';
import { bash, resultsOf, startMessagesServer } from '@/server/agents/model/testing/messages-server';
import { eventually, testWorkspace } from './testing/workspace';

const ROUTINE = `
constraints: { max_cost: 1 }
agents:
  - { name: fixer, tools: [Bash], permissions: { allow: ["Bash(sleep *)", "Bash(echo *)"], ask: ["Bash(touch *)"] } }
workflow: [{ step: fix, agent: fixer, inputs: { task: Mend it. } }]
`;

test('one conversation outlives a rejection, a kill and its budget, each in another process', async () => {
  const model = await startMessagesServer([
    bash('touch refused'),
    { content: bash('echo started >> ran; sleep 60'), usage: { output_tokens: 200_000 } },
    'Done.',
  ]);
  const workspace = await testWorkspace({ 'routines/mend.yaml': ROUTINE });
  const options = { env: model.env };

  const asked = await workspace.run('run mend', options);
  expect(asked).toMatchObject({ code: 3, stdout: expect.stringMatching(/Command:\s+touch refused/) });
  const [, review, id] = asked.stdout.match(/reviews reject ((\w+)-\d+)/);

  const rejecting = workspace.start(['reviews', 'reject', review, '--comment', 'Leave that file.'], options);
  await eventually(() => expect(workspace.lines('ran')).toEqual(['started']));
  await rejecting.stop('SIGKILL');

  const doubt = (await workspace.json(`resume ${id}`, options)).json;
  expect(doubt).toMatchObject({ status: 'needs_review', steps: { fix: { error: { type: 'outcome.unknown' } } } });
  const spent = (await workspace.json(`reviews skip ${doubt.reviews[0].id}`, options)).json;
  expect(spent).toMatchObject({ status: 'needs_review', reviews: [{ kind: 'budget' }] });
  const done = await workspace.json(`reviews approve ${spent.reviews[0].id} --input max_cost=20`, options);
  expect(done).toMatchObject({ code: 0, json: { steps: { fix: { attempts: 1, tokens: 200_340 } } } });

  expect([workspace.has('refused'), workspace.lines('ran'), model.bodies.length]).toEqual([false, ['started'], 3]);
  expect(resultsOf(model.bodies[2]).map(({ text }) => text)).toEqual([
    expect.stringContaining('Leave that file.'),
    expect.stringContaining('cut off'),
  ]);
  const history = (body) =>
    JSON.stringify(body.messages.slice(0, 3), (key, v) => (key === 'cache_control' ? undefined : v));
  expect(history(model.bodies[2])).toBe(history(model.bodies[1]));
});
