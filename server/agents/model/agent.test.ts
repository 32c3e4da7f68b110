import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { callAgent, SECRET } from '../testing/call';
import { ask, outputSchema, setupWith, TRIAGE as triage } from './testing/conversation';
import { decline, startMessagesServer, submit, text, textIn, thinking, toolUse } from './testing/messages-server';

const free = { outputSchema: undefined };
const BUG = { label: 'bug' };

const waits = vi.hoisted(() => []);
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: async (ms) => waits.push(ms),
}));

beforeEach(() => void waits.splice(0));
afterEach(() => vi.unstubAllEnvs());

describe('the request', () => {
  test('holds the role, the inputs and the contract', async () => {
    const { output, bodies } = await ask([submit(BUG)]);
    expect(output).toEqual(BUG);
    expect(bodies[0].model).toBe('claude-sonnet-5-6');
    expect(textIn(bodies[0].system)).toContain(triage.role);
    expect(bodies[0].tools[0].input_schema).toEqual(outputSchema);
    expect(bodies[0].messages[0].content).toContain('It crashes.');
  });

  test("names the agent's model before the provider's", async () => {
    const options = { provider: { model: 'opus' } };
    expect((await ask([submit(BUG)], {}, options)).bodies[0].model).toBe('claude-opus-5-6');
    expect((await ask([submit(BUG)], { model: 'haiku' }, options)).bodies[0].model).toBe('claude-haiku-5-5');
  });

  test("holds the project's memory, unless the agent does without", async () => {
    const models = setupWith({ memory: 'Labels are lower case.', notices: ['One hook was left out.'] });
    const { requests, logs } = await ask([submit(BUG)], {}, { models });
    expect(requests[0].body).toContain(models.memory);
    expect(logs.system).toContain(models.notices[0]);
    expect((await ask([submit(BUG)], { memory: false }, { models })).requests[0].body).not.toContain(models.memory);
  });

  test('asks another vendor for neither a cache nor thinking', async () => {
    const { url, bodies } = await startMessagesServer([submit(BUG)]);
    const local = { kind: 'compatible', baseUrl: url, keySecret: 'KEY', models: { sonnet: 'claude-like' }, prices: {} };
    const models = setupWith({ providers: { local } });
    await callAgent({ ...triage, provider: 'local', tools: ['Read'] }, {}, { models, secret: () => 'test-key' });
    expect(JSON.stringify(bodies[0])).not.toMatch(/cache_control|"thinking"/);
  });

  test('holds no secret, in any turn', async () => {
    const script = [submit({ wrong: SECRET }), submit(BUG)];
    const { requests } = await ask(script, { role: SECRET }, { inputs: { token: SECRET } });
    expect(requests.map(({ body }) => body).join()).not.toContain(SECRET);
  });

  test('takes nothing from the environment', async () => {
    vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'ambient');
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-team: ambient\nAuthorization: ambient');
    const { requests } = await ask([submit(BUG)]);
    expect(JSON.stringify(requests[0].headers)).not.toContain('ambient');
    expect(requests[0].headers['x-api-key']).toBe('test-key');
  });

  test.each(['', 'a\ud800', { text: 'a\ud800\0' }])('is valid for the input %j', async (inputs) => {
    expect((await ask([submit(BUG)], {}, { inputs })).output).toEqual(BUG);
  });

  test('is not made without a key', async () => {
    expect((await callAgent(triage, {})).failure.message).toContain('ANTHROPIC_API_KEY');
  });
});

describe('the result', () => {
  test('is the text where there is no contract, and streams to the log', async () => {
    const { output, logs } = await ask([[thinking('Hm.'), text('A crash, 崩溃.')]], free);
    expect(output).toBe('A crash, 崩溃.');
    expect(logs.stdout).toBe('A crash, 崩溃.\n');
  });

  test('is wrapped where its root is no object', async () => {
    const list = { type: 'array', items: { $ref: '#/$defs/name' }, $defs: { name: { type: 'string' } } };
    expect((await ask([submit({ result: ['a'] })], { outputSchema: list })).output).toEqual(['a']);
  });

  test('is wrapped where the API would refuse the name of a field', async () => {
    const named = { type: 'object', required: ['标签'], properties: { 标签: { type: 'string' } } };
    expect((await ask([submit({ result: { 标签: '崩溃' } })], { outputSchema: named })).output).toEqual({
      标签: '崩溃',
    });
  });

  test('keeps a long integer exact', async () => {
    const { output } = await ask([submit('{"label":"bug","id":1234567890123456789}')]);
    expect(output.id).toBe('1234567890123456789');
  });

  test('is repaired, with the thinking sent back unchanged', async () => {
    const redacted = { type: 'redacted_thinking', data: 'opaque' };
    const first = [thinking('Let me see.'), thinking(''), redacted, text(''), submit({ label: 7 })];
    const { output, bodies, usages } = await ask([first, [thinking('Oh.'), text('No JSON.')], submit(BUG)]);
    expect(output).toEqual(BUG);
    expect(bodies[1].messages[2].content[0]).toMatchObject({
      is_error: true,
      content: expect.stringContaining('label'),
    });
    expect(bodies[2].messages.slice(0, 3)).toEqual(bodies[1].messages);
    expect(usages).toHaveLength(3);
  });

  test('fails, with the raw reply, once repairs are spent', async () => {
    const { failure, bodies } = await ask(() => submit({ label: 7 }));
    expect(failure).toMatchObject({ type: 'contract.output', text: '{"label":7}' });
    expect(bodies).toHaveLength(3);
    expect((await ask(() => 'No.', { maxTurns: 1 })).bodies).toHaveLength(1);
  });

  test.each([
    ['an empty reply', []],
    ['a reply of thinking alone', [thinking('Hm.'), text('')]],
    ['a reason that is new', { content: submit({ label: 'x' }), stopReason: 'server_timeout' }],
    ['an unknown tool', toolUse('search', {})],
    ['a cut-off call that looks whole', { content: submit('{"label":"wrong","more":"ha'), stopReason: 'max_tokens' }],
    ['a reply that the provider disowns', { content: submit({ label: 'x' }), stopReason: 'schema_enforcement_failed' }],
  ])('is asked for again after %s', async (_, reply) => {
    expect((await ask([reply, submit(BUG)])).output).toEqual(BUG);
  });

  test.each([
    ['JSON after prose', 'It is a bug, so:\n```json\n{"label":"bug"}\n```', BUG],
    ['a code fence inside a string', '{"label":"```js\\nx\\n```"}', { label: '```js\nx\n```' }],
    ['an extra wrapper', submit({ result: BUG }), BUG],
    ['a stop sequence', { content: '{"label":"bug"}', stopReason: 'stop_sequence' }, BUG],
  ])('is read from %s, and the raw reply is kept', async (_, reply, expected) => {
    const { output, stored } = await ask([reply]);
    expect(output).toEqual(expected);
    expect(JSON.parse(stored.get('turn 1')).reply.content).toHaveLength(1);
  });

  test('comes from the next model up under "auto", once the contract has failed', async () => {
    const script = ({ model }) => [thinking('Hm.'), submit({ label: model.includes('opus') ? 'bug' : 7 })];
    const { output, bodies, logs } = await ask(script, { model: 'auto' });
    expect(output).toEqual(BUG);
    expect(bodies.map(({ model }) => model.split('-')[1])).toEqual(['haiku', 'sonnet', 'opus']);
    expect(logs.system).toContain('Moving up to claude-sonnet');
    expect((await ask(() => submit({}), { model: 'auto' })).failure.type).toBe('contract.output');
  });

  test('goes on after a pause', async () => {
    const { output } = await ask([{ content: 'One, ', stopReason: 'pause_turn' }, 'two.'], free);
    expect(output).toBe('One, two.');
  });

  test('is not paid for twice after a crash', async () => {
    const { stored } = await ask([[thinking('Hm.'), submit({})], submit(BUG)]);
    stored.delete('turn 2');
    const { output, bodies, usages } = await ask([submit(BUG)], {}, { stored });
    expect(output).toEqual(BUG);
    expect(bodies[0].messages).toHaveLength(3);
    expect(usages).toHaveLength(1);
  });
});

describe('a failure', () => {
  test.each([
    [decline('No report.'), { type: 'outcome.declined', message: expect.stringContaining('No report.') }],
    [{ content: submit(BUG), stopReason: 'refusal', stopDetails: { explanation: 'No.' } }, { type: 'api.refusal' }],
    [{ content: 'a', stopReason: 'model_context_window_exceeded' }, { type: 'resource.exhausted' }],
    [{ status: 400, message: 'prompt is too long: 9 tokens > 8 maximum' }, { type: 'api.context_length' }],
    [{ status: 429, code: 'enforced_spend_limit_reached' }, { type: 'api.billing' }],
    [{ status: 403 }, { status: 403, type: undefined }],
    [{ status: 429, headers: { 'x-should-retry': 'false' } }, { status: 429 }],
    [{ content: 'a', breakOff: 'invalid_request_error' }, { status: 400 }],
  ])('follows %j at once', async (reply, expected) => {
    const { failure, bodies } = await ask([reply]);
    expect({ type: undefined, ...failure }).toMatchObject(expected);
    expect(bodies).toHaveLength(1);
  });

  test.each([
    ['max_tokens', 'max_tokens'],
    ['pause_turn', 'max_turns'],
  ])('names the limit when every reply stops with %s', async (stopReason, limit) => {
    const { failure } = await ask(() => ({ content: 'a', stopReason }), { maxTurns: 4 });
    expect(failure).toMatchObject({ type: 'resource.exhausted', message: expect.stringContaining(limit) });
  });

  test.each([
    [{ status: 429 }, { status: 429, effect: 'none' }],
    [{ status: 529 }, { status: 529 }],
    [{ content: 'a', breakOff: 'overloaded_error' }, { status: 529 }],
    [{ content: 'a', breakOff: 'drop' }, { code: 'ECONNRESET' }],
    [{ content: submit(BUG), breakOff: 'end' }, { code: 'ECONNRESET' }],
  ])('follows %j only once retries are spent', async (reply, expected) => {
    const { failure, bodies, effects } = await ask(() => reply);
    expect(failure).toMatchObject({ ...expected, message: expect.stringContaining('tried 5 times') });
    expect(bodies).toEqual(Array(5).fill(bodies[0]));
    expect(waits).toEqual(waits.toSorted((a, b) => a - b));
    expect(effects.filter(({ failed }) => failed)).toHaveLength(5);
  });

  test('that passes uses up no turn, waits as told within reason, and is paid for', async () => {
    const later = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });
    const script = [later('7'), later('86400'), { content: 'a', breakOff: 'drop' }, submit(BUG)];
    const { output, usages, stored } = await ask(script, { maxTurns: 1 });
    expect(output).toEqual(BUG);
    expect(waits.splice(0).slice(0, 2)).toEqual([7_000, 30_000]);
    expect(usages).toMatchObject([{ inputTokens: 100, outputTokens: 1 }, { outputTokens: 20 }]);
    expect(await ask([], { maxTurns: 1 }, { stored })).toMatchObject({ output: BUG, logs: { system: '' } });
    expect(waits).toEqual([]);
  });

  test('of a reply that the budget kept short parks the call instead', async () => {
    const cut = ({ max_tokens }) => (max_tokens === 1_024 ? { content: 'a', stopReason: 'max_tokens' } : submit(BUG));
    await expect(ask(cut, {}, { share: 0 })).rejects.toThrow('parked');
  });

  test('to connect or to sign in says so', async () => {
    const { provider } = await startMessagesServer([]);
    const denied = await callAgent(triage, {}, { provider: { ...provider, apiKey: 'wrong' } });
    expect(denied.failure).toMatchObject({
      status: 401,
      message: expect.stringContaining('key. Check ANTHROPIC_API_KEY'),
    });
    const lost = await callAgent(triage, {}, { provider: { ...provider, baseUrl: `${provider.baseUrl}/v1` } });
    expect(lost.failure).toMatchObject({ status: 404, message: expect.stringContaining('End the address before /v1') });
    const { url, close } = await serve(() => {});
    await close();
    const refused = await callAgent(triage, {}, { provider: { ...provider, baseUrl: url } });
    expect(refused.failure).toMatchObject({ code: 'ECONNREFUSED', effect: 'none' });
  });
});

test('a cancel closes the stream', async () => {
  const { provider, requests } = await startMessagesServer([{ content: 'a', breakOff: 'hang' }]);
  const cancel = new AbortController();
  const log = () => cancel.abort(new Error('Cancelled'));
  await expect(callAgent(triage, {}, { provider, signal: cancel.signal, log })).rejects.toThrow('Cancelled');
  await expect.poll(() => requests[0].socket.destroyed, { timeout: 20_000 }).toBe(true);
});
