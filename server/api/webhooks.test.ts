import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, eventually, type Workspace } from '@/server/cli/testing/workspace';
import { type Client, clientOf, withToken } from './testing/client';

// GitHub's published example of a secret, a body and their signature.
const SECRET = "It's a Secret to Everybody";
const HELLO = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';

const echo = (secret) => `
triggers: [{ webhook: { secret: ${secret} } }]
workflow: [{ step: a, agent: set }]
outputs: { trigger: "{{ trigger }}" }`;

const FILES = {
  'routinely.yaml': 'secrets_from_env: [HOOK, EMPTY]',
  'routines/回声.yaml': echo('HOOK'),
  'routines/empty.yaml': echo('EMPTY'),
  'routines/unlisted.yaml': echo('UNLISTED'),
  'routines/plain.yaml': 'workflow: [{ step: a, agent: set }]',
  'routines/broken.yaml': 'triggers: [{ webhook: { secret: HOOK } }]\nworkflow: [{ step: a, agent: nobody }]',
  'routines/pr.yaml': `
inputs: { pr: { type: integer }, id: { type: string, default: "" } }
triggers:
  - webhook: { secret: HOOK }
    if: trigger.body.action == "opened"
    inputs: { pr: "{{ trigger.body.number }}", id: "{{ trigger.body.id }}" }
workflow: [{ step: a, agent: set }]`,
};

let workspace: Workspace;
let stranger: Client;
let api: Client;
beforeAll(async () => {
  workspace = await createWorkspace(FILES);
  const env = { HOOK: SECRET, EMPTY: '', UNLISTED: SECRET, ROUTINELY_PUBLIC_URL: 'https://routinely.example' };
  const server = workspace.start('serve --port 0', { env });
  const url = `http://127.0.0.1:${(await server.printed(/port (\d+)\./))[1]}`;
  stranger = clientOf(url, { host: 'routinely.example', 'content-type': 'application/json' });
  api = withToken(url, (await workspace.run('token create ci')).stdout.trim());
});
afterAll(() => workspace.remove());

const sign = (body, secret = SECRET) => ({
  'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
});
const post = (routine, body, headers) => stranger.post(`/api/v1/hooks/${encodeURIComponent(routine)}`, body, headers);
const deliver = (routine, body, headers = {}) => post(routine, body, { ...sign(body), ...headers });
const runOf = async (answer) => api.reaches((await answer).json.run, 'succeeded');
const deliveries = async (query) => (await api.get(`/api/v1/deliveries?${query}`)).json.items;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

test('a signed body starts a run with the inputs that it maps to', async () => {
  const body = '\uFEFF{ "action": "opened",\r\n "number": 7, "id": 9223372036854775807, "title": "修复" }';
  expect(await runOf(deliver('pr', body))).toMatchObject({
    trigger: 'webhook',
    inputs: { pr: 7, id: '9223372036854775807' },
  });
  const wrapped = `payload=${encodeURIComponent('{"action":"opened","number":8,"id":12}')}`;
  expect((await runOf(deliver('pr', wrapped, FORM))).inputs).toEqual({ pr: 8, id: '12' });
  expect((await runOf(deliver('pr', 'action=opened&number=9', FORM))).inputs).toEqual({ pr: 9, id: '' });

  const hello = post('回声', 'Hello, World!', { 'x-hub-signature-256': HELLO, 'content-type': 'text/plain' });
  expect((await runOf(hello)).outputs.trigger).toMatchObject({ type: 'webhook', body: 'Hello, World!' });
});

test('a token serves in the place of a signature, and no credential is kept', async () => {
  const headers = { authorization: `Bearer ${SECRET}`, cookie: 'a=b', 'x-api-key': 'k', 'X-GitHub-Event': 'push' };
  const { trigger } = (await runOf(post('回声', { echoed: SECRET }, headers))).outputs;
  expect(trigger.body).toEqual({ echoed: '«secret:HOOK»' });
  expect(Object.keys(trigger.headers).filter((name) => !/^con/.test(name))).toEqual(['host', 'x-github-event']);
  expect((await post('回声', {}, { 'x-gitlab-token': SECRET })).status).toBe(202);
  expect((await runOf(post('回声', {}, api.headers))).actor).toBe('token:ci');
  expect((await post('plain', {}, api.headers)).status).toBe(404);
});

test('every unproven sender gets one answer, and the record tells the owner why', async () => {
  const answers = await Promise.all([
    post('pr', '{}', {}),
    post('pr', '{ }', sign('{}')),
    post('pr', '{}', sign('{}', 'another')),
    post('pr', '{}', { authorization: 'Bearer another' }),
    post('empty', '{}', sign('{}', '')),
    post('broken', 'not JSON', {}),
    ...['unlisted', 'plain', 'absent'].map((routine) => deliver(routine, '{}')),
  ]);
  expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
  expect(answers[0].status).toBe(401);
  await eventually(async () => {
    const records = (await deliveries('outcome=refused')).map(({ routine, reason }) => `${routine} ${reason}`);
    for (const part of [
      'pr The signature does not match',
      'pr The request has neither',
      'empty The secret EMPTY is missing or empty',
      'unlisted The server does not have the secret',
      'plain The routine has no "webhook"',
    ])
      expect(records).toContainEqual(expect.stringContaining(part));
    expect((await deliveries('outcome=refused&routine=pr')).reduce((sum, { count }) => sum + count, 0)).toBe(4);
  });
  expect((await stranger.get('/api/v1/deliveries')).status).toBe(401);
  expect((await deliver('pr', '{}', { host: 'other.example' })).status).toBe(403);
  expect((await post('pr', '', { 'content-length': String(11 * 2 ** 20) })).status).toBe(413);
});

test('a delivery that is sent ten times at once starts one run', async () => {
  const send = () => deliver('pr', '{"action":"opened","number":1}', { 'x-github-delivery': 'once' });
  const answers = await Promise.all(Array.from({ length: 10 }, send));
  expect(new Set(answers.map(({ json }) => json.run)).size).toBe(1);
  expect(answers.map(({ status }) => status).sort()).toEqual([...Array(9).fill(200), 202]);
  expect(await deliveries('source=once&outcome=duplicate')).toHaveLength(9);
});

test('what starts no run says why, and can be delivered again once the cause is mended', async () => {
  expect((await deliver('pr', '{}', { 'x-github-event': 'ping' })).json).toMatchObject({ outcome: 'ping', run: null });
  expect((await deliver('pr', '{"action":"closed"}')).json.reason).toBe('trigger.body.action == "opened" is false.');
  for (const [body, message] of [
    ['{"action":"opened","number":"many"}', '"pr"'],
    ['{"action":"opened","number":9223372036854775807}', '"pr"'],
    ['{"action":', 'is not JSON'],
    ['['.repeat(100) + ']'.repeat(100), 'nested deeper'],
  ])
    expect(await deliver('pr', body)).toMatchObject({
      status: 400,
      json: { error: { message: expect.stringContaining(message) } },
    });
  expect(await deliveries('routine=pr&outcome=failed')).toHaveLength(4);

  const again = () => deliver('broken', '{}', { 'x-github-delivery': 'again' });
  expect((await again()).json.error.message).toContain('routines/broken.yaml has errors');
  workspace.write({ 'routines/broken.yaml': echo('HOOK') });
  expect((await again()).status).toBe(202);
});
