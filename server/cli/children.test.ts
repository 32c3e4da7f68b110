import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

const FILES = {
  'routines/top.yaml': `
workflow:
  - { step: call, agent: middle }
  - { step: after, agent: shell, inputs: { command: "echo after {{ workflow.call.output }} >> log" } }`,
  'routines/middle.yaml': 'workflow: [{ step: down, agent: leaf }]\noutputs: "{{ workflow.down.output.who }}"',
  'routines/leaf.yaml': `
workflow:
  - { step: first, agent: shell, inputs: { command: "echo first >> log" } }
  - { step: gate, agent: approval, depends_on: [first], inputs: { title: Ship it? } }
  - { step: ship, agent: shell, depends_on: [gate], inputs: { command: test -e ready } }
outputs: { who: "{{ workflow.gate.output.approved_by }}" }`,
};

test('with no server, a decision and a resume two runs down carry the top run on', async () => {
  const workspace = await testWorkspace(FILES);
  const parked = await workspace.run('run top');
  expect(parked).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('"call/down/gate" waits for a person: Ship it?'),
  });

  const failed = await workspace.json(`reviews approve ${/reviews approve (\S+)/.exec(parked.stdout)[1]}`);
  expect(failed).toMatchObject({ code: 1, json: { routine: 'top', status: 'failed' } });

  // The child keeps the text that the top run pinned.
  workspace.write({ 'routines/leaf.yaml': 'broken' });
  expect(await workspace.json(`resume ${failed.json.id}`)).toMatchObject({
    code: 1,
    json: { steps: { call: { attempts: 2 } } },
  });
  workspace.write({ ready: '' });
  const resumed = await workspace.json(`resume ${failed.json.steps.call.child_run}`);
  expect(resumed).toMatchObject({ code: 0, json: { id: failed.json.id, status: 'succeeded' } });
  expect(workspace.lines('log')).toEqual(['first', 'after owner']);
});

test('with no server, cancelling a child ends the runs above it, with their clean-up', async () => {
  const tidy =
    '\n  - { step: tidy, agent: shell, always: true, depends_on: [call], inputs: { command: sleep 0.5; echo tidy >> log } }';
  const workspace = await testWorkspace({ ...FILES, 'routines/top.yaml': FILES['routines/top.yaml'] + tidy });
  const { id, reviews } = (await workspace.json('run top')).json;
  expect(await workspace.json(`cancel ${reviews[0].run}`)).toMatchObject({
    code: 0,
    json: { routine: 'leaf', status: 'cancelled' },
  });
  expect(workspace.lines('log')).toEqual(['first', 'tidy']);
  expect((await workspace.json(`runs show ${id}`)).json.status).toBe('failed');
});

test('a failed check in a child says that a resume would judge the same outputs', async () => {
  const { run } = await testWorkspace({
    'routines/judge.yaml':
      'workflow: [{ step: stop, agent: set, inputs: { ok: false }, check: output.ok, heal: false }]\n',
    'routines/audit.yaml': 'workflow: [{ step: gate, agent: judge }]\n',
  });
  const { code, stdout, stderr } = await run('run audit');
  expect(code).toBe(1);
  expect(stdout + stderr).toMatch(/start a new run: a resume keeps their outputs.\n.*routinely resume/);
});
