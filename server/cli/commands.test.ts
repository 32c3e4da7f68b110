import { afterAll, beforeAll, expect, test } from 'vitest';
import { startMessagesServer, textIn } from '@/server/agents/model/testing/messages-server';
import { isRunning } from '@/server/platform/process/testing/processes';
import { held, open, ROUTINES } from './testing/routines';
import { createWorkspace, type Server, type Workspace, withJson } from './testing/workspace';

// One server for the file: embedded, it spares each command the opening of the database.
let workspace: Workspace;
let server: Server;
beforeAll(async () => {
  workspace = await createWorkspace(ROUTINES);
  server = await workspace.serve();
});
afterAll(() => workspace.remove());

const time = expect.stringMatching(/^\d{4}-.*Z$/);

test('run, runs show, runs list and logs agree on a run', async () => {
  const run = await workspace.json('run greet --input name=Ada');
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('[say] hello Ada') });
  const times = { started_at: time, ended_at: time };
  const summary = {
    id: expect.any(String),
    routine: 'greet',
    status: 'succeeded',
    actor: 'owner',
    trigger: 'command',
    created_at: time,
    ...times,
    cost_usd: 0,
    heal_count: 0,
    environment: 'development',
    version: 1,
    commit: null,
    is_draft: false,
    error: null,
  };
  const output = { exit_code: 0, stdout: 'hello Ada\n', stderr: '' };
  expect(run.json).toEqual({
    ...summary,
    inputs: { name: 'Ada', times: 1 },
    config: { project: {}, agents: {} },
    outputs: { text: 'hello Ada' },
    steps: {
      say: {
        status: 'succeeded',
        attempts: 1,
        cost_usd: 0,
        tokens: 0,
        can_continue: false,
        output: expect.objectContaining(output),
        error: null,
        ...times,
      },
    },
    heals: [],
    reviews: [],
  });

  const { id } = run.json;
  const [shown, table, listed, none, log, plainLog] = await Promise.all([
    workspace.json(`runs show ${id}`),
    workspace.run('runs list'),
    workspace.json('runs list --routine greet --limit 1'),
    workspace.json('runs list --routine greet --status failed'),
    workspace.json(`logs ${id} --step say`),
    workspace.run('logs --routine greet'),
  ]);
  expect(shown.json).toEqual(run.json);
  expect(table.stdout).toMatch(new RegExp(`^RUN +ROUTINE +STATUS.*\n${id} +greet +succeeded`));
  expect(listed.json).toEqual([{ ...summary, id }]);
  expect(none).toMatchObject({ code: 0, json: [] });
  expect(log.json).toEqual([{ number: 0, at: time, step: 'say', attempt: 1, stream: 'stdout', text: 'hello Ada' }]);
  expect(plainLog.stdout).toContain('[say] hello Ada\n');
});

test('a template knows its run, whose page is on loopback, and --environment overrides its own', async () => {
  const outputs = 'outputs: { run: "{{ run }}", by: "{{ trigger.type }}" }';
  workspace.write({ 'routines/self.yaml': `environment: production\nworkflow: [{ step: a, agent: set }]\n${outputs}` });
  const { json } = await workspace.json('run self --environment staging');
  const url = `http://127.0.0.1:${new URL(server.url).port}/runs/${json.id}`;
  expect(json.outputs).toEqual({ run: { id: json.id, url, started_at: json.started_at }, by: 'command' });
  expect(json.environment).toBe('staging');
});

test("the caller's ANTHROPIC_AUTH_TOKEN and ANTHROPIC_MODEL serve, and an agent has no tools unless it names them", async () => {
  const model = await startMessagesServer(['A poem.']);
  workspace.write({ 'routines/poem.yaml': 'agents: [{ name: poet }]\nworkflow: [{ step: a, agent: poet }]' });
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: model.env.ANTHROPIC_API_KEY,
    ANTHROPIC_MODEL: 'claude-haiku-5-5',
  };
  expect((await workspace.json('run poem', { env })).json.steps.a.output).toBe('A poem.');
  expect(model.bodies).toMatchObject([{ model: 'claude-haiku-5-5', tools: [{ name: 'decline_task' }] }]);
  expect(textIn(model.bodies[0].system)).toContain('Never invent a result');
});

test('a failed run exits with 1, and resume runs the failed step again', async () => {
  const { code, json } = await workspace.json('run needs-file');
  expect({ code, status: json.status }).toEqual({ code: 1, status: 'failed' });
  expect(json.steps.read.error).toMatchObject({ type: expect.any(String), message: expect.stringContaining('wanted') });
  expect(await workspace.run(`runs show ${json.id}`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`routinely resume ${json.id}`),
  });

  workspace.write({ 'wanted.txt': 'here' });
  const resumed = await workspace.json(`resume ${json.id}`);
  expect(resumed).toMatchObject({ code: 0, json: { id: json.id, steps: { read: { attempts: 2 } } } });
  for (const refused of await Promise.all([workspace.json(`resume ${json.id}`), workspace.json(`cancel ${json.id}`)])) {
    expect(refused).toMatchObject({ code: 2, json: { error: { code: 'conflict' } } });
  }
});

test('a parked run exits with 3, --wait stays with it, and cancel ends it', async () => {
  const { code, json } = await workspace.json('run later');
  expect({ code, status: json.status }).toEqual({ code: 3, status: 'waiting' });
  expect(await workspace.json(`cancel ${json.id}`)).toMatchObject({ code: 0, json: { status: 'cancelled' } });

  const waiting = workspace.start('run later --wait --json');
  const parked = () => workspace.json('runs list --status waiting').then(({ json }) => json[0]?.id);
  let id = '';
  while (!id) id = await parked();
  await workspace.run(`cancel ${id}`);
  expect(withJson(await waiting.ended)).toMatchObject({ code: 1, json: { id, status: 'cancelled' } });
});

test('--detach prints the id and leaves the run to the server, and logs --follow stays to its end', async () => {
  const { code, stdout } = await workspace.run('run safe --detach --input gate=detached');
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/^\w+\n$/) });
  const logs = workspace.start(`logs ${stdout.trim()} --follow`);
  await logs.printed(/\[hold\] holding/);
  open(workspace, 'detached');
  expect(await logs.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('[after] succeeded') });
});

test('logs --follow ends when its reader has left, and Ctrl-C cancels a run', async () => {
  const run = workspace.start('run unsafe --input gate=interrupted --json');
  const pid = await held(workspace, 'interrupted');
  const logs = workspace.start('logs --follow');
  logs.child.stdout.destroy();
  expect(await logs.ended).toMatchObject({ code: 0, stderr: '' });

  expect(withJson(await run.stop('SIGINT'))).toMatchObject({ code: 1, json: { status: 'cancelled' } });
  expect(isRunning(pid)).toBe(false);
  expect(workspace.has('interrupted.after')).toBe(false);
});

test('a file outside the project runs, and CRLF, a BOM and Chinese names change nothing', async () => {
  const text = `workflow:\n  - step: 汇总\n    agent: shell\n    inputs:\n      command: |\n        echo 你好\n        echo two\n`;
  workspace.write({ 'drafts/clean.yaml': text, 'routines/每日 构建.yaml': `\ufeff${text.replaceAll('\n', '\r\n')}` });
  const runs = await Promise.all([workspace.json('run drafts/clean.yaml'), workspace.json(['run', '每日 构建'])]);
  expect(runs.map(({ json }) => [json.routine, json.steps.汇总.output.stdout])).toEqual([
    ['clean', '你好\ntwo\n'],
    ['每日 构建', '你好\ntwo\n'],
  ]);
});

test("a stored run takes its secrets from the caller's environment, and shows them nowhere", async () => {
  const run = await workspace.json('run secret --debug', { env: { API_TOKEN: 'hunter2-value' } });
  expect(workspace.lines('secret.txt')).toEqual(['hunter2-value']);
  const logs = await workspace.run(`logs ${run.json.id} --debug`);
  expect(logs.stdout).toContain('[use] «secret:API_TOKEN»');
  expect(run.stdout + run.stderr + logs.stdout).not.toContain('hunter2');
});

test('with ROUTINELY_URL the command is a client, with the rights of its token', async () => {
  const { stdout } = await workspace.run('token create ci');
  expect(stdout).toMatch(/^rtn_[\w-]+\n$/);
  const env = { ROUTINELY_URL: server.url, ROUTINELY_TOKEN: stdout, ROUTINELY_DATA_DIR: 'unused' };
  workspace.write({ 'drafts/own.yaml': ROUTINES['routines/greet.yaml'] });
  const [run, file, listed] = await Promise.all([
    workspace.json('run greet', { env }),
    workspace.json('run drafts/own.yaml', { env }),
    workspace.json('token list'),
  ]);
  expect(run).toMatchObject({ code: 0, json: { actor: 'token:ci', trigger: 'api', outputs: { text: 'hello world' } } });
  expect(file).toMatchObject({ code: 1, json: { error: { code: 'forbidden' } } });
  expect(listed.json).toMatchObject([{ name: 'ci', role: 'operator', person: null, created_at: time }]);
  expect(workspace.has('unused')).toBe(false);

  expect((await workspace.json('token revoke ci')).json).toEqual({ name: 'ci', revoked: 1 });
  expect(await workspace.json('runs list', { env })).toMatchObject({
    code: 1,
    json: { error: { code: 'unauthenticated' } },
  });
});

test('sign-in, lint, list-agents and describe-agent report as JSON', async () => {
  workspace.write({ 'drafts/typo.yaml': 'workflow: [{ step: a, agent: shel }]' });
  const commands = ['sign-in', 'lint', 'lint drafts/typo.yaml', 'list-agents', 'describe-agent http'];
  expect(await Promise.all(commands.map((command) => workspace.json(command)))).toMatchObject([
    { code: 0, json: { link: expect.stringContaining(`${server.url}/api/auth/sign-in?token=`) } },
    { code: 0, json: [] },
    { code: 1, json: [{ file: 'drafts/typo.yaml', line: 1, column: 30, severity: 'error', code: 'unknown-agent' }] },
    { code: 0, json: expect.arrayContaining([expect.objectContaining({ name: 'shell', kind: 'built-in' })]) },
    { code: 0, json: { name: 'http' } },
  ]);
});
