import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createWorkspace, type Workspace } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';
import { clientOf, withToken } from './testing/client';

const ROUTINES = {
  'routines/greet.yaml': `description: Says hello.
inputs: { name: { type: string } }
workflow: [{ step: say, agent: set, inputs: { text: "hello {{ name }}" } }]
outputs: { text: "{{ workflow.say.output.text }}" }`,
  'routines/失败.yaml': `inputs: { 原因: { type: string, default: x } }
workflow: [{ step: a, agent: shell, inputs: { command: private-words } }]`,
  'routines/gate.yaml': 'workflow: [{ step: ok, agent: approval, inputs: { title: Go? } }]',
  'routines/broken.yaml': 'workflow: [{ step: a, agent: nobody }]',
};
const hasPromtool = !spawnSync('promtool', ['--version']).error;
const doc = (file) => readFileSync(join(PACKAGE_DIR, 'docs', file), 'utf8');

let workspace: Workspace;
let server: ReturnType<Workspace['start']>;
let url: string;
const tokens = {};
beforeAll(async () => {
  workspace = await createWorkspace(ROUTINES);
  server = workspace.start('serve --port 0 --log-format json');
  ({ url } = JSON.parse((await server.printed(/^.*"serving".*(?=\n)/m))[0]));
  for (const role of ['viewer', 'operator', 'admin'])
    tokens[role] = (await workspace.run(`token create ${role} --role ${role}`)).stdout.trim();
});
afterAll(() => workspace.remove());

async function connect(token, options = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/api/mcp', url), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}

const metrics = async () => (await withToken(url, tokens.viewer).get('/metrics')).text;

test("the official MCP client lists and starts routines, with its token's rights", async () => {
  const client = await connect(tokens.operator);
  const { tools } = await client.listTools();
  const { name: failing, description, inputSchema } = tools.find(({ title }) => title === '失败');
  expect([description, inputSchema.properties]).toEqual([expect.stringContaining('"原因"'), {}]);
  expect(tools.map(({ name }) => name).sort()).toEqual([failing, 'gate', 'greet', 'routinely_get_run']);
  expect(failing).toMatch(/^___[0-9a-f]{8}$/);
  expect(tools).toContainEqual(
    expect.objectContaining({
      description: 'Says hello.',
      inputSchema: expect.objectContaining({ required: ['name'] }),
    }),
  );

  const call = (name, given = {}, by = client) => by.callTool({ name, arguments: given });
  const greeted = await call('greet', { name: '世界' });
  const { id } = greeted.structuredContent;
  expect(greeted).toMatchObject({ isError: false, structuredContent: { outputs: { text: 'hello 世界' } } });
  expect((await withToken(url, tokens.viewer).get(`/api/v1/runs/${id}`)).json.actor).toBe('token:operator');
  expect(await call(failing)).toMatchObject({ isError: true, structuredContent: { status: 'failed' } });
  expect((await call('gate')).structuredContent).toMatchObject({ status: 'waiting', reviews: [{ title: 'Go?' }] });
  const refusal = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
  expect(await call('greet', { nmae: 'x' })).toMatchObject(refusal('"name"'));
  expect(await call('broken')).toMatchObject(refusal('routines/broken.yaml:1'));
  await expect(call('gret')).rejects.toThrow('greet');

  const reader = await connect(tokens.viewer, { versionNegotiation: { mode: 'auto' } });
  expect(reader.getProtocolEra()).not.toBe(client.getProtocolEra());
  expect((await reader.listTools()).tools).toMatchObject([{ name: 'routinely_get_run' }]);
  expect(await call('greet', { name: 'x' }, reader)).toMatchObject(refusal('needs the role "operator"'));
  expect((await call('routinely_get_run', { id }, reader)).structuredContent).toEqual(greeted.structuredContent);
  await expect(connect('rtn_wrong')).rejects.toThrow();
});

test('/metrics counts those runs, and the manual names each metric', async () => {
  expect((await clientOf(url).get('/metrics')).status).toBe(401);
  const text = await metrics();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'agent_execution_duration_seconds_count{role="set",outcome="succeeded"} 1',
      'agent_execution_duration_seconds_count{role="shell",outcome="failed"} 1',
      'routinely_runs_ended_total{routine="失败",environment="development",status="failed"} 1',
      'routinely_runs_ended_total{routine="greet",environment="development",status="failed"} 0',
      'routinely_open_runs{status="waiting"} 1',
      'routinely_open_reviews{kind="approval"} 1',
      expect.stringMatching(/^routinely_heals_total\{error_type="process.not_found",outcome="\w+"\} 1$/),
    ]),
  );
  const { items } = (await withToken(url, tokens.viewer).get('/api/v1/runs?routine=greet')).json;
  const [, lastSuccess] = text.match(/^routinely_last_success_timestamp_seconds\{routine="greet"\} (.+)/m);
  expect(Number(lastSuccess)).toBeCloseTo(Date.parse(items[0].ended_at) / 1000);

  const served = [...text.matchAll(/^# TYPE (\w+)/gm)].map(([, name]) => name).sort();
  const namedIn = (file) =>
    [...new Set(doc(file).match(/\b(?:routinely|agent|process)_\w+/g))].map((name) => name.replace(/_bucket$/, ''));
  expect(namedIn('monitoring.md').sort()).toEqual(served);
  expect(served).toEqual(expect.arrayContaining(namedIn('grafana.json')));
});

test('a draft that fails is not counted as a failure of its protected routine', async () => {
  const { trpc } = withToken(url, tokens.admin);
  await trpc.publishing.protect.mutate({ name: 'greet' });
  const source =
    'name: greet\nworkflow: [{ step: a, agent: set, inputs: { n: 1 }, check: output.n == 2, heal: false }]';
  expect(
    (await trpc.runs.execute.mutate({ routine: { file: 'routines/greet.yaml', source }, wait: true })).status,
  ).toBe('failed');
  expect(await metrics()).toContain(
    'routinely_runs_ended_total{routine="greet",environment="development",status="failed"} 0',
  );
});

test.runIf(hasPromtool)("promtool accepts /metrics, the manual's alerts and the dashboard's queries", async () => {
  function check(args, input = '') {
    const { status, stdout, stderr } = spawnSync('promtool', ['check', ...args], { cwd: workspace.dir, input });
    expect(status, `${stdout}${stderr}`).toBe(0);
  }
  check(['metrics'], await metrics());
  const [config, alerts] = [...doc('monitoring.md').matchAll(/```yaml\n([^`]+)```/g)].map(([, text]) => text);
  const rules = JSON.parse(doc('grafana.json')).panels.map(({ id, targets: [{ expr }] }) => ({
    record: `panel_${id}`,
    expr: expr.replace(/\$__\w+/g, '5m').replaceAll('$routine', '.*'),
  }));
  workspace.write({ config, alerts, panels: JSON.stringify({ groups: [{ name: 'panels', rules }] }) });
  check(['config', '--syntax-only', 'config']);
  check(['rules', 'alerts', 'panels']);
});

test("the JSON log tells of those runs, with no link and none of a run's data", async () => {
  await server.printed(/review opened/);
  // The first page loads Next, which must print nothing of its own.
  await (await fetch(`${url}/sign-in`)).text();
  const { stdout, stderr } = await server.stop('SIGTERM');
  const records = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(records.filter(({ routine }) => routine === '失败')).toMatchObject([
    { level: 'info', message: 'run started', trigger: 'api' },
    { level: 'warn', step: 'a', error_type: 'process.not_found' },
    { level: 'error', event: 'run.ended', status: 'failed' },
  ]);
  expect(records).toContainEqual(expect.objectContaining({ event: 'review.opened', routine: 'gate' }));
  expect(records.filter(({ routine, event }) => routine === 'greet' && event === 'run.ended')).toEqual([
    expect.not.objectContaining({ draft: true }),
    expect.objectContaining({ status: 'failed', draft: true }),
  ]);
  expect(stdout).not.toMatch(/token=|private-words|世界/);
  expect(stderr).toBe('');
});
