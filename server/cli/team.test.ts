import { expect, test } from 'vitest';
import { bash, startMessagesServer } from '@/server/agents/model/testing/messages-server';
import { bySpeaker, create, diligent, meeting, speakerOf } from '@/server/agents/model/testing/speakers';
import { testWorkspace } from './testing/workspace';

const ROUTINE = `
agents:
  - { name: boss }
  - { name: coder, tools: [Bash], permissions: { allow: [Bash] } }
workflow:
  - { step: work, agent: team, inputs: { goal: Ship it., lead: boss, members: [coder, coder, coder] } }
outputs: { tasks: "{{ workflow.work.output.tasks | map: 'id' }}", result: "{{ workflow.work.output.result }}" }
`;
const IDS = ['1', '2', '3', '4', '5', '6', '7', '8', '9'];

test('after kill -9 in the middle of a three-member team, every member goes on and every task has run once', async () => {
  const [firstThree, allHang] = [meeting(3), meeting(4)];
  let isKilled = false;
  const work = diligent(async (id) => {
    if (id <= '3') await firstThree();
    else if (!isKilled) await allHang().then(() => new Promise(() => {}));
    return [bash(`echo ${id} >> done.txt`)];
  });
  const plan = IDS.map((id) => create(`Task ${id}`, id === '9' ? { blockedBy: IDS.slice(0, -1) } : {}));
  const server = await startMessagesServer(bySpeaker({ lead: [plan, 'Waiting.', 'Shipped.'], '*': work }));
  const { env, bodies } = server;
  const workspace = await testWorkspace({ 'routines/ship.yaml': ROUTINE });

  const run = workspace.start('run ship', { env });
  expect(await Promise.race([allHang(), run.ended])).toBeUndefined();
  await run.stop('SIGKILL');
  isKilled = true;
  const cutOff = bodies.length;
  expect(workspace.lines('done.txt').toSorted()).toEqual(['1', '2', '3']);

  const [{ id }] = (await workspace.json('runs list')).json;
  const resumed = await workspace.json(`resume ${id}`, { env });
  expect(resumed).toMatchObject({ code: 0, json: { outputs: { result: 'Shipped.', tasks: IDS } } });
  expect(workspace.lines('done.txt').toSorted()).toEqual(IDS);
  expect(workspace.lines('done.txt').at(-1)).toBe('9');
  for (const name of ['coder', 'coder-2', 'coder-3']) {
    const isOwn = (body) => speakerOf(body) === name;
    expect(bodies.slice(cutOff).find(isOwn)).toEqual(bodies.slice(0, cutOff).findLast(isOwn));
  }
  // Three turns of the lead, two for each task, and the three that were cut off.
  expect([bodies.length, server.rejections]).toEqual([3 + 2 * IDS.length + 3, []]);
});
