import { expect, test } from 'vitest';
import { isRunning } from '@/server/platform/process/testing/processes';
import { held, ROUTINES } from './testing/routines';
import { testWorkspace, withJson } from './testing/workspace';

const workspaceWith = (files = {}) => testWorkspace({ ...ROUTINES, ...files }, { storage: false });
const shell = (command) => `workflow: [{ step: a, agent: shell, inputs: { command: ${JSON.stringify(command)} } }]`;

test("it prints plain lines, has the caller's environment, and makes no data folder", async () => {
  const workspace = await workspaceWith({ 'routines/env.yaml': shell('printf "\\033[31m%s\\033]0;x\\a\\n" "$MINE"') });
  const { code, stdout, stderr } = await workspace.run('run env --local', { env: { MINE: 'from the caller' } });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^\[a\] started\n\[a\] from the caller\n\[a\] succeeded in .*\n\nenv succeeded \(.*\)\n$/);
  expect(workspace.has('.routinely')).toBe(false);
});

test('--input is read by its schema, and wins over --inputs', async () => {
  const workspace = await workspaceWith({
    'routines/typed.yaml': `
inputs:
  zip: { type: string }
  count: { type: integer }
  dry: { type: boolean }
  tags: { type: array }
  query: { type: string }
workflow: [{ step: a, agent: set }]`,
    'inputs.json': '\ufeff{\r\n"count": 1,\r\n"query": "a=b 汇总"\r\n}\r\n',
  });
  const typed = 'run --routine=typed --local --input zip=01234 --input count=12 --input dry=yes --input tags=["a",1]';
  const inputs = { zip: '01234', count: 12, dry: true, tags: ['a', 1], query: 'a=b 汇总' };
  expect((await workspace.json(`${typed} --inputs inputs.json`)).json.inputs).toEqual(inputs);
  expect((await workspace.json(`${typed} --inputs -`, { stdin: '{"query":"a=b 汇总"}' })).json.inputs).toEqual(inputs);
});

test('a value reaches a command as text', async () => {
  const workspace = await workspaceWith();
  const { json } = await workspace.json(['run', 'greet', '--local', '--input', `name=$(touch x); "'=`]);
  expect(json.outputs.text).toBe(`hello $(touch x); "'=`);
  expect(workspace.has('x')).toBe(false);
});

test.each([
  ['a BOM, CRLF and quotes', '\ufeffAPI_TOKEN="two # words"\r\nOTHER=1\r\n'],
  ['comments, a line of spaces and export', "# keys\nOTHER=1\n   \nexport API_TOKEN = 'two # words' # why\n"],
  ['options for Node, which are not applied', 'NODE_OPTIONS=--no-such-option\nAPI_TOKEN="two # words"'],
])('--env-file reads %s, and the secret is masked', async (_, text) => {
  const workspace = await workspaceWith({ '.env': text });
  const result = await workspace.json('run secret --local --debug --env-file .env', { env: { API_TOKEN: 'outdone' } });
  expect(workspace.lines('secret.txt')).toEqual(['two # words']);
  expect(result.json.steps.use.output.stdout).toBe('«secret:API_TOKEN»\n');
  expect(result.stdout + result.stderr).not.toContain('words');
});

test('--log-level and --debug choose how much is told', async () => {
  const workspace = await workspaceWith();
  const [quiet, failed, debug] = await Promise.all([
    workspace.run('run greet --local --log-level warn'),
    workspace.run('run needs-file --local --log-level error'),
    workspace.run('run greet --local --debug'),
  ]);
  expect(quiet.stdout).not.toContain('[say]');
  expect(quiet.stdout).toContain('text: hello world');
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^\[read\] failed/) });
  expect(debug.stdout).toContain('[say] output: {"exit_code":0');
});

test('Ctrl-C cancels the run, and ends its command', async () => {
  const workspace = await workspaceWith();
  const run = workspace.start('run unsafe --local --json');
  const pid = await held(workspace);
  expect(withJson(await run.stop('SIGINT'))).toMatchObject({ code: 1, json: { status: 'cancelled' } });
  expect(isRunning(pid)).toBe(false);
});

test('a reader that leaves early, as head does, does not stop the run', async () => {
  const workspace = await workspaceWith({ 'routines/loud.yaml': shell('seq 50000; touch done') });
  const run = workspace.start('run loud --local');
  run.child.stdout.destroy();
  expect(await run.ended).toMatchObject({ code: 0, stderr: '' });
  expect(workspace.has('done')).toBe(true);
});

test('the summary names every step that failed', async () => {
  const failing = (step) => `{ step: ${step}, agent: shell, heal: false, inputs: { command: exit 1 } }`;
  const workspace = await testWorkspace(
    { 'routines/r.yaml': `workflow: [${failing('a')}, ${failing('b')}]` },
    { storage: false },
  );
  expect((await workspace.run('run r --local')).stdout).toMatch(/Step "(a|b)" failed.*\nAlso failed: "(?!\1)[ab]"\.\n/);
});
