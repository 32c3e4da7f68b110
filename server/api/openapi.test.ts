import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createWorkspace, type Workspace } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';
import { publicRoutes } from './listeners';
import { type Client, signedIn, withToken } from './testing/client';

const FILES = {
  'agents/echo.yaml': `
command: [cat]
input_schema: { type: object, required: [text], properties: { text: { type: string }, tags: { type: array, items: { type: string } } } }`,
  'agents/list.yaml': 'command: [cat]\ninput_schema: { type: array }',
  'agents/keyed.yaml': 'command: [cat]\nenv: { KEY: "{{ secrets.KEY }}" }',
  'agents/open.yaml': 'command: [cat]\ninput_schema: { type: object, additionalProperties: true }',
  'agents/texts.yaml': 'command: [cat]\ninput_schema: { type: object, additionalProperties: { type: string } }',
  'agents/steered.yaml': 'command: [cat]\nenv: { BASH_ENV: "{{ inputs.file }}" }',
  'agents/fixer.yaml': 'role: Fixes\ntools: [Read, "Bash(npm test:*)"]',
  'agents/reader.yaml': 'role: Reads\ntools: [Read, Grep]',
  'routines/broken.yaml': 'workflow: [',
  'routines/目录 树.yaml': `
inputs:
  tree: { $ref: "#/$defs/node", $defs: { node: { type: object, properties: { default: { $ref: "#/$defs/node" }, n: { type: integer } } } } }
  note: { type: string, default: null }
workflow: [{ step: a, agent: set }]`,
  'routines/release.yaml': `
inputs: { version: { type: string }, region: { type: string, default: eu } }
schedule: { cron: "0 0 1 1 *", inputs: { version: "1" } }
triggers: [{ webhook: { secret: HOOK }, inputs: { version: "2" } }]
agents: [{ name: deploy, command: [sh, -c, 'echo "\\"$REGION\\""'], env: { REGION: "{{ region }}" } }]
artifacts: [{ name: notes, type: file, path: notes.txt }]
workflow:
  - { step: each, agent: set, for_each: [1], inputs: { n: "{{ item }}" } }
  - { step: flaky, agent: shell, idempotent: true, outputs: [notes], inputs: { command: "test -e notes.txt || { touch notes.txt; echo 'Error: read ECONNRESET' >&2; exit 1; }" } }
  - { step: ask, agent: approval, depends_on: [flaky], inputs: { title: Ship it? } }
  - { step: ship, agent: deploy, depends_on: [ask] }`,
};

let workspace: Workspace;
let admin: Client;
let operator: Client;
let document = {};
beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  const { link, url } = await workspace.serve();
  admin = await signedIn(link);
  operator = withToken(url, await admin.trpc.tokens.create.mutate({ name: 'operator', role: 'operator' }));
  document = (await operator.get('/api/v1/openapi.json')).json;
});
afterAll(() => workspace.remove());

const operations = () =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route: `${method.toUpperCase()} ${path}`, ...operation })),
  );
const general = () => operations().filter(({ tags }) => !tags[0].startsWith('This project'));

/** What the value breaks. Objects are closed, so that a field which the document leaves out is a fault too. */
function faults(schema, value) {
  const closed = (_, part) =>
    part?.type === 'object' && part.properties ? { additionalProperties: false, ...part } : part;
  const whole = JSON.parse(JSON.stringify({ ...schema, components: document.components }, closed));
  const ajv = addFormats(new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } }));
  return ajv.validate(whole, value) ? '' : ajv.errors.map((error) => JSON.stringify(error)).join('\n');
}
const bodyOf = (path) => document.paths[path].post.requestBody.content['application/json'].schema;

describe('the OpenAPI document', () => {
  test('is valid, with references that lead somewhere and schemas that are JSON Schema', async () => {
    const validator = new Validator();
    expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
    expect(validator.version).toBe('3.1');
    validator.resolveRefs();
    const ajv = new Ajv2020();
    const schemas = Object.values(document.components.schemas);
    JSON.stringify(document.paths, (key, part) => (key === 'schema' ? void schemas.push(part) : part));
    expect(schemas.filter((schema) => !ajv.validateSchema(schema))).toEqual([]);
    const ids = operations().map(({ operationId }) => operationId);
    expect(new Set(ids).size).toBe(ids.length);
  });

  test('has every route and no other, each with the role that access.test.ts finds it to need', () => {
    const { routes } = publicRoutes({ settings: { env: {} }, key: { fingerprint: '' } }, { host: '' });
    const served = routes
      .filter(({ path }) => /^\/(api\/v1\/|healthz|metrics)/.test(path))
      .map(({ method, path }) => `${method} ${path.replace(/:(\w+)(?:\{.*\})?/g, '{$1}')}`);
    expect(new Set(general().map(({ route }) => route))).toEqual(new Set(served));

    const manual = readFileSync(join(PACKAGE_DIR, 'docs/api.md'), 'utf8');
    for (const { route, 'x-role': role } of general().filter(({ operationId }) => operationId !== 'deliverWebhook')) {
      const named = route.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase());
      expect.soft(manual.includes(`| \`${named}\` | ${role ?? 'none'} |`), route).toBe(true);
    }
  });

  test("takes and refuses a routine's or an agent's inputs as the server does", async () => {
    const tree = `/api/v1/routines/${encodeURIComponent('目录 树')}/runs`;
    for (const [path, body, status] of [
      [tree, { inputs: { tree: { default: { n: 1 } }, note: null } }, 200],
      [tree, { inputs: { tree: { default: { default: { n: 'x' } } } } }, 400],
      [tree, { inputs: { tree: {} }, wiat: true }, 400],
      [tree, {}, 400],
      ['/api/v1/agents/echo', { inputs: { text: 'a' } }, 200],
      ['/api/v1/agents/echo', { inputs: { text: 'a', tags: [1] } }, 400],
      ['/api/v1/agents/list', { inputs: [1] }, 200],
      ['/api/v1/agents/shell', { inputs: { cmd: 'true' } }, 400],
    ]) {
      const seen = [(await admin.post(path, body)).status, faults(bodyOf(path), body) ? 400 : 200];
      expect(seen, JSON.stringify(body)).toEqual([status, status]);
    }
    expect(document.paths['/api/v1/routines/broken/runs']).toBeUndefined();
  });

  test('describes the answers that the server gives', async () => {
    const unseen = new Set(general().map(({ operationId }) => operationId));
    async function ask(id, status, names = [], body = undefined, query = '') {
      const { route, responses, requestBody } = general().find(({ operationId }) => operationId === id);
      const [method, path] = route.replace(/\{\w+\}/g, () => names.shift()).split(' ');
      const answer = await (id === 'deliverWebhook' ? operator : admin).send(method, path + query, { body });
      expect(answer.status, `${id}: ${answer.text}`).toBe(status);
      const { $ref, content = document.components.responses[$ref.split('/').at(-1)].content } = responses[status];
      const { schema } = content[answer.headers['content-type'].split(';')[0]] ?? content['*/*'];
      if (schema) expect.soft(faults(schema, answer.json), id).toBe('');
      const sent = requestBody?.content['application/json'];
      if (sent && body && status < 400) expect.soft(faults(sent.schema, body), `the body of ${id}`).toBe('');
      // An empty list would fit any schema. A tick takes too long to come.
      if (id !== 'listTicks') expect.soft(answer.json?.items, id).not.toEqual([]);
      unseen.delete(id);
      return answer.json;
    }

    await ask('setSecret', 200, ['development', 'HOOK'], { value: 'a secret of the hook' });
    await ask('planRun', 200, ['release'], { inputs: { version: '1' } });
    const run = await ask('startRun', 200, ['release'], { inputs: { version: '1' }, wait: true });
    expect(run).toMatchObject({ heals: [{ status: 'success' }], reviews: [{ kind: 'approval' }] });
    const review = run.reviews[0].id;
    await ask('commentOnRun', 201, [run.id], { text: 'a' });
    await ask('commentOnReview', 201, [review], { text: 'a' });
    await ask('claimReview', 200, [review]);
    await ask('assignReview', 200, [review], { to: null });
    await ask('listReviews', 200, [], undefined, '?mine=true&kind=approval&limit=5');
    const { hash } = await ask('getReview', 200, [review]);
    await ask('listReviewComments', 200, [review]);
    await ask('decideReview', 200, [review], { action: 'approve', comment: 'Go', hash });
    await ask('decideReviews', 200, [], { action: 'retry', ids: [review] });
    await ask('decideStep', 409, [run.id, 'ask'], { action: 'reject' });
    await admin.reaches(run.id, 'succeeded');
    for (const id of ['getRun', 'getRunLog', 'listRunComments', 'listArtifacts']) await ask(id, 200, [run.id]);
    await ask('getArtifact', 200, [run.id, 'notes']);
    await ask('resumeRun', 202, [run.id], { from: ['ship'] });
    const hooked = await ask('deliverWebhook', 202, ['release'], {});
    await ask('compareRuns', 200, [run.id, hooked.run]);
    await ask('cancelRun', 202, [hooked.run]);
    await ask('callAgent', 200, ['echo'], { inputs: { text: 'a' } });
    await ask('upload', 201, [], 'bytes', '?name=a.txt');
    const event = await ask('emitEvent', 200, [], { event: 'built', payload: [1] });
    await ask('getEvent', 200, [event.event_id]);
    for (const id of ['getSchedule', 'pauseSchedule', 'resumeSchedule', 'listTicks']) await ask(id, 200, ['release']);
    await ask('invite', 200, [], { email: 'someone@example.com' });
    await ask('removePerson', 404, ['nobody']);
    await ask('push', 200, [], {
      files: { 'routines/broken.yaml': 'workflow: [{ step: a, agent: set }]' },
      dryRun: true,
    });
    await ask('getPublishRequest', 404, ['none']);
    await ask('rollBack', 400, ['release'], { to: 'x' });
    await admin.trpc.publishing.protect.mutate({ name: 'release' });
    await ask('listPublications', 200, ['release']);
    for (const { route, operationId } of general()) {
      if (unseen.has(operationId) && /^GET [^{]+$/.test(route)) await ask(operationId, 200);
    }
    await ask('backUp', 200);
    await ask('removeSecret', 200, ['development', 'HOOK']);
    expect([...unseen]).toEqual([]);
  });
});

describe('calling one agent', () => {
  const call = (client, name, body, headers = {}) => client.post(`/api/v1/agents/${name}`, body, headers);

  test('answers with its output, and renders nothing that it is given', async () => {
    const inputs = { text: '{{ secrets.KEY }} 中文\r\n' };
    expect((await call(operator, 'echo', { inputs })).json).toMatchObject({
      ...{ routine: 'try:echo', status: 'succeeded', actor: 'token:operator', trigger: 'api' },
      outputs: { result: inputs },
    });
    expect((await call(operator, 'list', { inputs: { any: [1, 2] } })).json.outputs).toEqual({ result: [1, 2] });
    expect((await call(admin, 'shell', { inputs: { command: 'echo hi' } })).json.outputs.result.stdout).toBe('hi\n');
    expect((await call(admin, 'deploy', { routine_inputs: { region: 'us' } })).json.outputs).toEqual({ result: 'us' });
  });

  test('names each path that breaks the contract', async () => {
    const { status, json } = await call(operator, 'echo', { inputs: { txet: 'a', tags: ['a', 2] } });
    expect([status, ...json.error.problems.map(({ path }) => path).sort()]).toEqual([400, 'tags[1]', 'text', 'txet']);
    expect(await call(admin, 'set', { inputs: [] })).toMatchObject({ status: 400 });
    expect(await call(operator, 'ecko')).toMatchObject({ status: 404, text: expect.stringContaining('Did you mean') });
    expect(await call(operator, 'release')).toMatchObject({ status: 404, text: expect.stringContaining('a routine') });
  });

  test('is for authors where the caller would get a shell, a secret or a way round an approval', async () => {
    for (const name of ['shell', 'http', 'bash', 'explore', 'fixer', 'keyed', 'steered', 'open', 'texts', 'deploy']) {
      expect((await call(operator, name)).status, name).toBe(403);
    }
    expect((await call(operator, 'reader')).json.error.message).toMatch(/needs a model/);
    const roleOf = (name) => document.paths[`/api/v1/agents/${name}`].post['x-role'];
    expect(['shell', 'fixer', 'reader', 'echo'].map(roleOf)).toEqual(['author', 'author', 'operator', 'operator']);
    const own = { routine: { file: 'a.yaml', source: 'workflow: []' }, agentCall: { name: 'echo', value: {} } };
    await expect(operator.trpc.runs.start.mutate(own)).rejects.toThrow('needs the role "author"');
  });

  test('happens once for an Idempotency-Key, which other inputs cannot use', async () => {
    const keyed = (inputs) => call(operator, 'echo', { inputs }, { 'idempotency-key': 'once' });
    const [first, second] = await Promise.all([keyed({ text: 'a' }), keyed({ text: 'a' })]);
    expect(second.json).toMatchObject({ id: first.json.id, status: 'succeeded' });
    expect((await keyed({ text: 'a', tags: [] })).status).toBe(409);
  });

  test('keeps the keys of two agents of one name apart', async () => {
    for (const name of ['one', 'two']) {
      const agents = `agents: [{ name: twin, command: [echo, '"${name}"'] }]`;
      workspace.write({ [`routines/${name}.yaml`]: `${agents}\nworkflow: [{ step: a, agent: twin }]` });
    }
    const keyed = async (routine) => (await call(admin, 'twin', { routine }, { 'idempotency-key': 'k' })).json.outputs;
    for (const name of ['one', 'two'])
      await expect.poll(() => keyed(name), { timeout: 30_000 }).toEqual({ result: name });
  });
});
