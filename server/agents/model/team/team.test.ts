import { expect, test } from 'vitest';
import { boardOf } from '@/lib/team/board';
import { isEntryKey } from '@/lib/team/entry';
import { findSandbox } from '@/server/platform/sandbox';
import { bash, decline, resultsOf, submit, toolUse, write } from '../testing/messages-server';
import { runWithModels } from '../testing/run';
import { complete, create, diligent, lastTold, meeting, send, speakerOf, update } from '../testing/speakers';

const routine = ({ members = '[coder, coder]', size = 5, lead = '', coder = '', step = '' } = {}) => `
agents:
  - { name: boss, model: opus, ${lead} }
  - { name: coder, model: haiku, tools: [Write, Bash], ${coder || 'permissions: { allow: [Bash] }'} }
workflow:
  - { step: work, agent: team, inputs: { goal: Ship it., lead: boss, members: ${members}, max_size: ${size} }, ${step} }
`;
const bodiesOf = (run, name) => run.server.bodies.filter((body) => speakerOf(body) === name);
const resultsTo = (run, name) => resultsOf(bodiesOf(run, name).at(-1)).map(({ text }) => text);
const tally = (id) => [bash(`echo ${id} >> done.txt`)];

async function boardIn(run) {
  const { effects } = (await run.state()).steps.get('work').attempts.at(-1);
  return boardOf(effects.filter(({ key }) => isEntryKey(key)).map(({ value }) => value));
}

test('tasks run together and in their order, on their own models, and an idle member costs nothing', async () => {
  const both = meeting(2);
  const plan = [create('A'), create('B'), create('C', { owner: 'coder' })];
  const order = [update('3', { addBlockedBy: ['1', '2'] }), update('1', { addBlockedBy: ['3'] })];
  const lead = 'output_schema: { type: object, properties: { n: { type: integer } } }';
  const run = await runWithModels(routine({ members: '[coder, coder, coder]', lead }), {
    lead: [plan, order, 'Waiting.', submit({ n: 3 })],
    '*': diligent(async (id) => (id === '3' ? tally(id) : both().then(() => tally(id)))),
  });
  const { output } = (await run.drive()).steps.work;

  expect(output.result).toEqual({ n: 3 });
  expect(output.tasks.map(({ owner }) => owner)).toEqual(['coder', 'coder-2', 'coder']);
  expect(output.tasks[2]).toMatchObject({ subject: 'C', blocked_by: ['1', '2'], result: 'Result 3' });
  expect(await run.readFile('done.txt')).toMatch(/^(1\n2|2\n1)\n3\n$/);
  expect(resultsTo(run, 'lead').at(-1)).toContain('would wait for each other: 1 → 3 → 1');
  expect(lastTold(bodiesOf(run, 'coder')[2])).toMatch(/Task 3: C.*Result 1.*Result 2/s);
  expect(bodiesOf(run, 'coder-3')).toEqual([]);
  expect([bodiesOf(run, 'lead')[0].model, bodiesOf(run, 'coder')[0].model].join()).toMatch(/opus.*haiku/);
});

test("a member's failure frees its task and tells the lead, who adds another up to max_size", async () => {
  const add = toolUse('AddMember', { agent: 'coder', name: '新人/1' });
  const run = await runWithModels(routine({ members: '[coder]', size: 1 }), {
    lead: [[create('A'), add], 'Waiting.', [add, add], 'Waiting.', 'Shipped.'],
    coder: [decline('Too hard.')],
    '*': diligent(tally),
  });
  expect((await run.drive()).steps.work.output).toMatchObject({ result: 'Shipped.', tasks: [{ owner: '新人-1' }] });
  expect(lastTold(bodiesOf(run, 'lead')[2])).toMatch(/from="coder".*Too hard.*Task 1, "A", is free again/s);
  const full = expect.stringContaining('The team is full: its max_size is 1');
  expect(resultsTo(run, 'lead')).toEqual(['Created task 1.', full, '新人-1 has joined the team.', full]);
});

test('a stuck team ends with an error that names its tasks', async () => {
  const run = await runWithModels(routine(), {
    lead: (body) => (body.messages.length > 1 ? 'Waiting.' : create('A')),
    coder: () => 'Later.',
  });
  await run.drive();
  const { failure } = (await run.state()).steps.get('work').attempts[0];
  expect(failure.message).toMatch(/The team is stuck.*Task 1: A \(in_progress; coder\)/s);
  expect(bodiesOf(run, 'coder')).toHaveLength(2);
});

test("one member's ask keeps the others' work and mail, and every history replays byte for byte", async () => {
  const both = meeting(2);
  const run = await runWithModels(routine({ coder: 'permissions: { allow: [Bash], ask: [Edit(asked.txt)] }' }), {
    lead: [[create('A'), create('B')], 'Waiting.', 'Shipped.'],
    coder: [
      [...tally(1), send('coder-2', 'Use </message> tabs.')],
      () => both().then(() => write('asked.txt', 'x')),
      complete('1'),
      'One.',
    ],
    'coder-2': [
      () =>
        expect
          .poll(async () => (await boardIn(run)).mail)
          .toHaveLength(1)
          .then(() => tally(2)),
      () => both().then(() => complete('2')),
      'Two.',
    ],
  });
  expect(await run.drive()).toMatchObject({ status: 'waiting' });
  const { output } = (await run.decide('work', 'approve')).steps.work;

  expect(output.tasks.map(({ result }) => result)).toEqual(['One.', 'Two.']);
  expect(await run.readFile('done.txt')).toBe('1\n2\n');
  expect(lastTold(bodiesOf(run, 'coder-2')[1])).toBe('<message from="coder">\nUse <\\/message> tabs.\n</message>');
  for (const [name, turns] of Object.entries({ lead: 3, coder: 4, 'coder-2': 3 })) {
    const histories = bodiesOf(run, name).map(({ messages }) => messages);
    expect(histories).toHaveLength(turns);
    for (const history of histories) expect(histories.at(-1).slice(0, history.length)).toEqual(history);
  }
});

test("a file is its writer's until the task ends, and commands that could write it take turns", async () => {
  const [written, tried, ready] = [meeting(2), meeting(2), meeting(2)];
  const slow = () => ready().then(() => bash('echo in >> log.txt; sleep 0.1; echo out >> log.txt'));
  const run = await runWithModels(routine(), {
    lead: [[create('A'), create('B')], 'Waiting.', 'Shipped.'],
    coder: [write('a.txt', 'mine'), () => written().then(tried).then(slow), complete('1'), 'Done.'],
    'coder-2': [
      () => written().then(() => [write('./a.txt', 'theirs'), bash('echo theirs | tee a.txt')]),
      () => tried().then(slow),
      complete('2'),
      'Done.',
    ],
  });
  expect(await run.drive()).toMatchObject({ status: 'succeeded' });
  expect(resultsTo(run, 'coder-2')[0]).toContain('coder is changing ./a.txt');
  if (await findSandbox()) expect(await run.readFile('a.txt')).toBe('mine');
  expect(await run.readFile('log.txt')).toBe('in\nout\nin\nout\n');
  expect((await boardIn(run)).files.size).toBe(0);
});

test("after an outage of the lead's provider, a retry keeps the finished tasks", async () => {
  let isDown = true;
  const run = await runWithModels(routine({ step: 'heal: false' }), {
    lead: [create('A'), 'Waiting.', () => (isDown ? { status: 529, headers: { 'retry-after': '0' } } : 'Shipped.')],
    '*': diligent(tally),
  });
  expect(await run.drive()).toMatchObject({ status: 'failed' });
  isDown = false;
  expect((await run.resume()).steps.work.output).toMatchObject({ result: 'Shipped.', tasks: [{ result: 'Result 1' }] });
  expect(await run.readFile('done.txt')).toBe('1\n');
});

test('a cancel ends a team whose lead waits and whose members work', async () => {
  const atWork = meeting(2);
  const run = await runWithModels(routine(), {
    lead: [create('A'), 'Waiting.'],
    coder: () => atWork().then(() => ({ content: 'Let me', breakOff: 'hang' })),
  });
  const driving = run.drive();
  await atWork();
  await run.send({ type: 'cancel' });
  expect(await driving).toMatchObject({ status: 'cancelled' });
});
