import { expect, test } from 'vitest';
import { held, open, ROUTINES } from './testing/routines';
import { testWorkspace, withJson } from './testing/workspace';

test('a command says what its run waits for, and goes on when a killed holder has been resumed to its end', async () => {
  const workspace = await testWorkspace({ 'routines/one.yaml': `concurrency: 1\n${ROUTINES['routines/safe.yaml']}` });
  const killed = workspace.start('run one --input gate=first');
  await held(workspace, 'first');
  await killed.stop('SIGKILL');

  open(workspace, 'second');
  const waiting = workspace.start('run one --input gate=second --json');
  const [, holder] = await waiting.printed(/Only 1 run goes on at a time. This one is next.\n {2}Run (\w+) holds one/);
  expect(workspace.has('second.before')).toBe(false);
  open(workspace, 'first');
  expect(await workspace.json(`resume ${holder}`)).toMatchObject({ code: 0 });
  expect(withJson(await waiting.ended)).toMatchObject({ code: 0, json: { status: 'succeeded' } });
  expect([workspace.lines('first.after'), workspace.lines('second.after')]).toEqual([['once'], ['once']]);
});
