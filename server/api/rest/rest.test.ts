import { afterAll, beforeAll, expect, test } from 'vitest';
import { held, open, ROUTINES } from '@/server/cli/testing/routines';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';
import { type Client, signedIn, withToken } from '../testing/client';

let workspace: Workspace;
let api: Client;
beforeAll(async () => {
  workspace = await createWorkspace({ ...ROUTINES, 'routines/broken.yaml': 'workflow: [' });
  const { link, url } = await workspace.serve();
  api = withToken(url, await (await signedIn(link)).trpc.tokens.create.mutate({ name: 'ci', role: 'operator' }));
});
afterAll(() => workspace.remove());

const start = (routine, body, headers = {}) => api.post(`/api/v1/routines/${routine}/runs`, body, headers);
const setting = (value) => `workflow: [{ step: a, agent: set }]\noutputs: { value: ${value} }`;

test('a start answers with the run: at once, or with wait when it has ended or is parked', async () => {
  const done = await start('greet', { inputs: { name: 'Ada' }, wait: true });
  expect(done).toMatchObject({
    status: 200,
    headers: { 'cache-control': 'no-store' },
    json: { routine: 'greet', status: 'succeeded', actor: 'token:ci', trigger: 'api', outputs: { text: 'hello Ada' } },
  });
  expect((await api.get(`/api/v1/runs/${done.json.id}`)).json).toEqual(done.json);
  expect((await start('later', { wait: true })).json.status).toBe('waiting');
  expect(await start('needs-file', { wait: true })).toMatchObject({ status: 200, json: { status: 'failed' } });
  expect(['queued', 'running']).toContain((await start('safe', '')).json.status);
});

test('a run is cancelled and resumed', async () => {
  const { id } = (await start('safe', { inputs: { gate: 'stopped' } })).json;
  await held(workspace, 'stopped');
  expect(await api.post(`/api/v1/runs/${id}/cancel`)).toMatchObject({ status: 202, json: { id } });
  await api.reaches(id, 'cancelled');
  expect((await api.post(`/api/v1/runs/${id}/cancel`)).status).toBe(409);
  open(workspace, 'stopped');
  expect((await api.post(`/api/v1/runs/${id}/resume`, { from: ['hold'] })).status).toBe(202);
  await api.reaches(id, 'succeeded');
});

test('an Idempotency-Key starts one run, however many ask at once', async () => {
  open(workspace, 'keyed');
  const keyed = (gate) => start('unsafe', { inputs: { gate }, wait: true }, { 'idempotency-key': 'deploy-1' });
  const answers = await Promise.all(Array.from({ length: 10 }, () => keyed('keyed')));
  answers.push(await keyed('keyed'));
  expect(new Set(answers.map(({ json }) => `${json.id} ${json.status}`))).toEqual(
    new Set([`${answers[0].json.id} succeeded`]),
  );
  expect(workspace.lines('keyed.before')).toHaveLength(1);
  expect(await keyed('other')).toMatchObject({ status: 409, text: expect.stringContaining('Use a new key') });
});

test('a file written a moment ago is the one that runs', async () => {
  for (const value of [1, 2, 3, 4, 5]) {
    workspace.write({ 'routines/新 的.yaml': setting(value) });
    expect((await start(encodeURIComponent('新 的'), { wait: true })).json.outputs).toEqual({ value });
  }
  expect((await api.get('/api/v1/routines')).json.items).toContainEqual({ name: '新 的', file: 'routines/新 的.yaml' });
});

test('pages of runs are newest first, with no gap or repeat while more arrive', async () => {
  workspace.write({ 'routines/paged.yaml': setting(0) });
  const ids = [];
  while (ids.length < 6) ids.unshift((await start('paged', { wait: true })).json.id);
  const pages = [];
  for (let cursor = ''; cursor !== null; ) {
    const { json } = await api.get(`/api/v1/runs?status=&routine=paged&limit=3&cursor=${cursor}`);
    pages.push(json.items.map(({ id }) => id));
    cursor = json.next_cursor;
    await start('paged', {});
  }
  expect(pages).toEqual([ids.slice(0, 3), ids.slice(3)]);
  expect((await api.get('/api/v1/runs?status=failed&routine=paged')).json).toEqual({ items: [], next_cursor: null });
});

test.each([
  ['greet', '{"inputs":', 400, /not JSON/],
  ['greet', '{"input":{}}', 400, /Unrecognized key: "input"/],
  ['greet', '{"inputs":[]}', 400, /"inputs": must be an object/],
  ['greet', '{"inputs":{"times":"two"}}', 400, /"times" needs an integer/],
  ['greet', '{"inputs":{"times":1234567890123456789}}', 400, /beyond 2\^53/],
  ['gret', '', 404, /Did you mean "greet"/],
  ['a%00b', '', 400, /U\+0000/],
  ['broken', '', 400, /routines\/broken.yaml:1:\d+: /],
  ['secret', '', 400, /needs the secret API_TOKEN.*secrets_from_env/],
])('starting %s with %s is refused', async (routine, body, status, message) => {
  expect(await start(routine, body)).toMatchObject({
    status,
    json: { error: { code: expect.any(String), message: expect.stringMatching(message), problems: expect.any(Array) } },
  });
});

test('bad addresses, names and inputs are refused, and named', async () => {
  for (const path of [
    'runs?status=done',
    'runs?limit=0',
    'runs?limit=x',
    'runs?routine=%00',
    'runs/%00',
    'runs/%00/log',
  ]) {
    expect((await api.get(`/api/v1/${path}`)).status, path).toBe(400);
  }
  for (const path of ['runs/nope', 'runs/nope/log', 'runs/%E0', 'nope']) {
    expect((await api.get(`/api/v1/${path}`)).status, path).toBe(404);
  }
  await expect(api.trpc.runs.start.mutate({ routine: 'greet', idempotencyKey: '\ud800' })).rejects.toThrow('surrogate');
  expect((await start('greet', { inputs: { times: 'two' } })).json.error.problems).toMatchObject([{ path: 'times' }]);
});

test('U+0000 and half a surrogate pair are stored as they are, in a value', async () => {
  workspace.write({ 'routines/echo.yaml': `inputs: { text: { type: string } }\n${setting('"{{ inputs.text }}"')}` });
  const text = 'a\0b\ud800c\\u0000';
  expect((await start('echo', { inputs: { text }, wait: true })).json.outputs).toEqual({ value: text });
});

test.each([{}, { 'transfer-encoding': 'chunked' }])('a body over 10 MB is refused (%o)', async (headers) => {
  const body = { inputs: { name: 'x'.repeat(10 * 1024 * 1024) } };
  const answer = await start('greet', body, { ...headers, connection: 'keep-alive' });
  expect(answer).toMatchObject({ status: 413, text: expect.stringContaining('limit of 10 MB') });
});

test('the live stream names what changed', async () => {
  const stream = await api.subscribe('live.changes');
  const told = (expected) =>
    eventually(() => expect(stream.events().map(({ data }) => data)).toContainEqual(expect.objectContaining(expected)));
  await told({ all: true });
  const { id } = (await start('greet', {})).json;
  await told({ runs: expect.arrayContaining([{ id, status: 'succeeded' }]) });
  workspace.write({ 'routines/added.yaml': setting(0) });
  await told({ project: true });
  const command = 'until [ -e quiet ]; do echo line; sleep 0.05; done';
  workspace.write({
    'routines/printer.yaml': `workflow: [{ step: a, agent: shell, inputs: { command: "${command}" } }]`,
  });
  const printer = (await start('printer', {})).json;
  await told({ logs: [printer.id], runs: [] });
  workspace.write({ quiet: '' });
  stream.close();
});
