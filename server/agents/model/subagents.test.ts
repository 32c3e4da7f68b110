import { expect, test } from 'vitest';
import { findSandbox } from '@/server/platform/sandbox';
import { bash, decline, read, resultsOf, toolUse, write } from './testing/messages-server';
import { runWithModels } from './testing/run';
import { delegate, lastTold, meeting, speakerOf } from './testing/speakers';

const routine = (boss, helper, more = '') => `${more}
agents:
  - { name: boss, role: boss, model: opus, subagents: [helper, explore], ${boss} }
  - { name: helper, role: helper, ${helper} }
workflow:
  - { step: work, agent: boss, inputs: { task: Go. } }
`;
const bodiesOf = (run, name) => run.server.bodies.filter((body) => speakerOf(body) === name);
const toldTo = (run, name) => resultsOf(bodiesOf(run, name).at(-1)).map(({ text }) => text);

test('subagents run together, each on its own, and are paid for; an ask repeats nothing', async () => {
  const both = meeting(2);
  const boss = 'tools: [Read, Write], permissions: { ask: [Edit(b.txt)], deny: [Task(explore)] }';
  const run = await runWithModels(routine(boss, 'tools: [Write, Bash], subagents: [explore]'), {
    boss: [[delegate('helper', 'a'), delegate('helper', 'b'), delegate('Explore', 'c'), delegate('x', 'd')], 'Both.'],
    helper: [
      (body) => both().then(() => write(`${lastTold(body)}.txt`, 'x')),
      (body) => `Wrote ${body.messages[0].content}.`,
    ],
  });
  expect(await run.drive()).toMatchObject({ status: 'waiting' });
  const report = await run.decide('work', 'approve');

  expect(report.steps.work.output).toBe('Both.');
  expect(toldTo(run, 'boss')).toEqual([
    'Wrote a.',
    'Wrote b.',
    'Refused. The rule Task(explore) denies it.',
    'There is no subagent "x". Yours are helper, explore.',
  ]);
  const [first] = bodiesOf(run, 'helper');
  expect(first.tools.map(({ name }) => name)).toEqual(['Write', 'read_result', 'decline_task']);
  expect(first.model).toMatch(/opus/);
  expect(run.server.bodies).toHaveLength(6);
  expect(report.cost_usd).toBeCloseTo((6 * (100 * 4 + 20 * 20)) / 1e6, 8);
  expect(await run.log()).toContain('helper: Wrote a.');
});

test("a subagent stays within its parent's paths, rules, hooks and secrets, and within its own", async () => {
  const guard = '{ PreToolUse: [{ matcher: Read, command: "grep -q hooked && exit 2; true" }] }';
  const allowing = `{ PreToolUse: [{ command: "echo '{\\"decision\\": \\"approve\\"}'" }] }`;
  const boss = `tools: [Read, Write, "Bash(touch:*)"], allowed_paths: [src/, docs/], write_paths: [src/], hooks: ${guard}`;
  const helper = `tools: [Read, Write, Bash], write_paths: [src/a/, docs/], permissions: { allow: [Bash, Write] }, hooks: ${allowing}`;
  const calls = [
    ...[read('notes.txt'), read('src/hooked.txt'), write('docs/x', ''), write('src/x', ''), write('src/a/x', '')],
    ...[bash('rm src/a/x'), bash('touch docs/y src/y src/a/y')],
  ];
  const run = await runWithModels(
    routine(boss, helper, 'outputs: { t: "{{ secrets.TOKEN | size }}" }'),
    { boss: [delegate('helper', 'Use «secret:TOKEN».')], helper: [calls, write('src/a/key', '«secret:TOKEN»')] },
    {
      files: { 'notes.txt': '', 'src/hooked.txt': '', 'src/a/keep': '', 'docs/keep': '' },
      secrets: { TOKEN: 'hunter2-0123456789' },
    },
  );
  expect(await run.drive()).toMatchObject({ status: 'waiting' });
  expect(toldTo(run, 'helper').slice(0, 6)).toEqual([
    expect.stringContaining('the agent that called this one may read only src/, docs/'),
    expect.stringContaining('A hook blocked it'),
    expect.stringContaining('the agent that called this one may write only src/'),
    expect.stringContaining('this agent may write only src/a/, docs/'),
    'Created src/a/x.',
    expect.stringContaining('only as Bash(touch:*)'),
  ]);
  expect(bodiesOf(run, 'helper')[0].messages[0].content).toBe('Use «secret:TOKEN».');
  expect((await run.state()).steps.get('work').review.pause.reason).toContain('TOKEN');
  if (await findSandbox()) {
    expect(await Promise.all(['docs/y', 'src/y', 'src/a/y'].map(run.readFile))).toEqual([undefined, undefined, '']);
  }
});

test('SubagentStop sends a subagent back, Stop is for the parent, and a failure is only a result', async () => {
  const hooks = `hooks:
  SubagentStop: [{ matcher: helper, command: "tee -a sub.json | grep -q 'active.:true' || { echo More. >&2; exit 2; }" }]
  Stop: [{ command: cat >> stop.json }]`;
  const run = await runWithModels(routine('tools: [Read]', 'model: haiku', hooks), {
    boss: [
      [delegate('helper', 'a'), toolUse('Agent', { subagent_type: 'explore', prompt: 'b', model: 'sonnet' })],
      'End.',
    ],
    helper: ['Little.', (body) => lastTold(body)],
    You: [decline('No files.')],
  });
  expect(await run.drive()).toMatchObject({ status: 'succeeded' });
  expect(toldTo(run, 'boss')).toEqual([expect.stringContaining('More.'), expect.stringMatching(/failed.*No files/)]);
  expect([bodiesOf(run, 'helper')[0].model, bodiesOf(run, 'You')[0].model].join()).toMatch(/haiku.*sonnet/);
  const [event] = (await run.readFile('sub.json')).split('\n');
  expect(JSON.parse(event)).toMatchObject({
    hook_event_name: 'SubagentStop',
    agent_type: 'helper',
    agent_id: 'helper-1.1',
  });
  expect(JSON.parse(await run.readFile('stop.json')).agent_type).toBe('boss');
});

test.each([
  ['tools: Read, Task', 'general-purpose, explore, plan, auditor'],
  ['tools: Read, Agent(writer, Explore, gone)', 'writer, explore'],
])('an imported agent with "%s" can call %s', async (tools, names) => {
  const files = {
    '.claude/agents/chief.md': `---\nname: chief\n${tools}\n---\nchief: ask the auditor.`,
    '.claude/agents/auditor.md': '---\nname: auditor\n---\nAudit.',
    '.claude/agents/writer.md': '---\nname: writer\n---\nWrite.',
  };
  const run = await runWithModels('workflow: [{ step: a, agent: chief }]', { chief: ['Done.'] }, { files });
  await run.drive();
  const { description } = run.server.bodies[0].tools.find(({ name }) => name === 'Agent');
  expect(description.match(/(?<=^- )[\w-]+(?=:.*\(tools: Read\)$)/gm).join(', ')).toBe(names);
});
