import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { signedIn, withToken } from '@/server/api/testing/client';
import { testWorkspace } from './testing/workspace';

const routine = (url) => `
inputs: { version: { type: string }, upload: { type: string, format: file, default: "" } }
agents:
  - { name: writer, role: Write the notes., tools: [Write], write_paths: [docs/] }
  - { name: tool, command: [touch, by-program] }
artifacts: [{ name: notes, type: file, path: "out/{{ inputs.version }}.md" }]
workflow:
  - step: build
    agent: shell
    inputs: { command: "touch by-command v{{ inputs.version }}" }
    check: { command: touch by-check }
  - { step: program, agent: tool }
  - { step: announce, agent: emit, inputs: { event: built } }
  - step: post
    agent: http
    inputs:
      method: POST
      url: "${url}/builds/{{ workflow.build.output.stdout }}"
      headers: { authorization: "Bearer {{ secrets.TOKEN }}" }
  - { step: write, agent: writer, outputs: [notes], inputs: { version: "{{ inputs.version }}" } }`;

/** A project whose service and model are one server, which notes every request. */
async function project(options) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(400).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const files = { 'routines/ship.yaml': routine(url), 'data.txt': 'x' };
  const workspace = await testWorkspace(files, options);
  return { workspace, url, requests, env: { ANTHROPIC_API_KEY: 'sk-a-key-of-the-test', ANTHROPIC_BASE_URL: url } };
}

test('a dry run writes no file, sends no request and asks no model, where a run does all three', async () => {
  const { workspace, url, requests, env: model } = await project({ storage: false });
  const env = { ...model, TOKEN: 'hunter2' };
  // With the home and the temporary folder.
  const everything = () => readdirSync(dirname(workspace.dir), { recursive: true }).sort();
  const before = everything();
  const [text, local] = await Promise.all([
    workspace.run('run ship --dry-run --input version=1.2 --input upload=data.txt', { env }),
    workspace.json('run routines/ship.yaml --dry-run --local --environment staging --input version=1.2'),
  ]);
  expect(text).toMatchObject({ code: 0, stderr: '' });
  for (const line of [
    'Stage 1, 4 steps in parallel',
    '$ touch by-command v1.2',
    `POST ${url}/builds/«unknown: build»`,
    'Bearer «secret:TOKEN»',
    'out/1.2.md (the artifact notes, by write)',
    'docs/ (by write)',
  ])
    expect(text.stdout).toContain(line);
  expect(text.stdout).not.toMatch(/hunter2|sk-a-key|cannot start/);
  expect(local).toMatchObject({
    code: 0,
    json: { environment: 'staging', secrets: [{ name: 'TOKEN', state: 'missing' }] },
  });
  expect(local.json.obstacles).toHaveLength(2);
  expect(everything()).toEqual(before);
  expect(requests).toEqual([]);

  await workspace.run('run ship --local --input version=1.2', { env });
  expect(['by-command', 'by-check', 'by-program'].filter(workspace.has)).toHaveLength(3);
  expect(requests).toEqual(expect.arrayContaining(['/builds/', '/v1/messages']));
});

test("a server plans with its stored secrets and past runs, under a start's rules, and records nothing", async () => {
  const { workspace, url: service, requests, env } = await project();
  workspace.write({ 'routines/quick.yaml': 'constraints: { timeout: 1h }\nworkflow: [{ step: a, agent: set }]' });
  const { link, url } = await workspace.serve({ env });
  const admin = await signedIn(link);
  const token = await admin.trpc.tokens.create.mutate({ name: 'ci', role: 'operator' });
  const operator = withToken(url, token);
  for (const environment of ['development', 'production'])
    await admin.trpc.secrets.set.mutate({ name: 'TOKEN', environment, value: 'hunter2' });
  await operator.post('/api/v1/routines/quick/runs', { wait: true });
  const records = () =>
    Promise.all(['runs', 'audit', 'events'].map(async (what) => (await admin.get(`/api/v1/${what}`)).json.items));
  const before = await records();

  const plan = (body, name = 'ship') => operator.post(`/api/v1/routines/${name}/plan`, body);
  const inputs = { version: '1.2' };
  const usual = await plan({ inputs });
  expect(usual).toMatchObject({ status: 200, json: { obstacles: [], secrets: [{ name: 'TOKEN', state: 'set' }] } });
  expect(usual.text).not.toContain('hunter2');
  expect((await plan({ inputs, environment: 'production' })).json).toMatchObject({
    obstacles: [expect.stringContaining('only the published version')],
    secrets: [{ name: 'TOKEN', state: 'withheld' }],
  });
  expect((await plan({}, 'quick')).json.constraints).toContainEqual(
    expect.objectContaining({ name: 'timeout', verdict: 'holds' }),
  );
  expect((await plan({})).json.error.problems).toEqual([{ path: 'version', message: '"version" is required.' }]);
  const text = { file: 'ship.yaml', source: routine(service) };
  await expect(operator.trpc.runs.plan.mutate({ routine: text, inputs })).rejects.toThrow('needs the role "author"');
  const remote = { env: { ROUTINELY_URL: url, ROUTINELY_TOKEN: token } };
  expect((await workspace.json('run ship --dry-run --input version=1.2', remote)).json).toEqual(usual.json);

  expect(await records()).toEqual(before);
  expect(before.map((items) => items.length > 0)).toEqual([true, true, false]);
  expect(requests).toEqual([]);
  expect(readdirSync(workspace.dir).sort()).toEqual(['data.txt', 'routines']);
});
