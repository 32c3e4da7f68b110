import { join } from 'node:path';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkMcpFile } from '@/lib/providers/read-mcp';
import { SECRET, testContext } from '@/server/agents/testing/call';
import { serve } from '@/server/platform/http/testing/loopback';
import { ask, setupWith } from '../testing/conversation';
import { submit, toolUse } from '../testing/messages-server';
import { openMcpTools } from './open';
import { createServer } from './testing/server.mjs';

const variable = (text) => `\${${text}}`;
const stdio = { command: process.execPath, args: [join(import.meta.dirname, 'testing/server.mjs'), 'stdio'] };

async function open(names, mcpServers, overrides = {}) {
  const { servers } = checkMcpFile(JSON.stringify({ mcpServers }));
  const { context, logs } = testContext({ models: { mcpServers: servers }, ...overrides });
  const opened = await openMcpTools({ tools: names }, context);
  onTestFinished(opened.close);
  const call = (name, input = {}) => opened.tools.find((tool) => tool.name === name).run(input, { context });
  return { ...opened, call, logs };
}

function serveFetch(handle) {
  return serve(async ({ method, headers, body }, response) => {
    const answer = await handle(new Request(`http://${headers.host}`, { method, headers, body: body || undefined }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
}

test('a stdio server gets only what its definition names, answers in every form, and ends with the call', async () => {
  vi.stubEnv('SERVERS_OWN', 'private');
  const env = { TOKEN: variable('TOKEN'), OWN: variable('SERVERS_OWN:-none') };
  const { tools, call, close, logs } = await open(['Read', 'mcp__my.git'], {
    'my.git': { ...stdio, args: [...stdio.args, variable('MODE:-中文'), variable('PATH')], env },
    unnamed: { command: 'bash', args: ['-c', 'echo started >&2'] },
  });
  const names = tools.map(({ name }) => name);
  expect(new Set(names).size).toBe(10);
  for (const name of names) expect(name).toMatch(/^mcp__my_git__[\w-]{1,51}$/);
  expect(tools.filter(({ readOnly }) => readOnly).map(({ name }) => name)).toEqual(['mcp__my_git__echo']);

  const about = JSON.parse((await call('mcp__my_git__about')).text);
  expect(about).toMatchObject({ args: ['中文', process.env.PATH], env: { TOKEN: SECRET, OWN: 'none' } });
  expect(about.env).not.toHaveProperty('SERVERS_OWN');
  const twins = await Promise.all(names.filter((name) => name.includes('files_read')).map((name) => call(name)));
  expect(twins).toEqual([{ text: 'plain' }, { text: 'dotted' }]);
  const word = '汉字'.repeat(100_000);
  expect(await call('mcp__my_git__echo', { word })).toEqual({ text: word });
  expect(await call('mcp__my_git__picture')).toEqual({
    text: expect.stringContaining('Left out: data of the type audio/wav'),
    media: [{ mediaType: 'image/jpeg', base64: '/9j/4AAQ' }],
  });
  expect(await call('mcp__my_git__refuse')).toEqual({ text: 'No such issue.', isError: true });
  expect(await call('mcp__my_git__fault')).toEqual({ text: expect.stringContaining('Bad arguments'), isError: true });

  await close();
  expect(() => process.kill(about.pid, 0)).toThrow('ESRCH');
  expect(logs).toEqual({ stdout: '', stderr: '', system: '' });
});

test('a crash is an error for the model, and a cancel ends the call and the server', async () => {
  const controller = new AbortController();
  const names = ['mcp__a__crash', 'mcp__b__hang', 'mcp__b__about', 'mcp__b__ecco'];
  const { tools, call, close, logs } = await open(names, { a: stdio, b: stdio }, { signal: controller.signal });
  expect(tools).toHaveLength(3);
  expect(logs.system).toContain('No MCP server offers "mcp__b__ecco", so the agent goes without it. Did you mean');
  const text = 'The call to the MCP server "a" failed. It exited with code 3. It printed: out of luck';
  for (const _ of ['during the call', 'before it'])
    expect(await call('mcp__a__crash')).toEqual({ text, isError: true });

  const { pid } = JSON.parse((await call('mcp__b__about')).text);
  const hanging = call('mcp__b__hang');
  controller.abort(new Error('Cancelled.'));
  await expect(hanging).rejects.toThrow('Cancelled.');
  await close();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test('a server that does not start fails an agent that names it, and is left out of mcp__*', async () => {
  const [locked, gone] = [await serve((_, response) => response.writeHead(401).end()), await serve(() => {})];
  await gone.close();
  const servers = {
    absent: { command: 'no-such-program' },
    dies: { command: 'bash', args: ['-c', 'echo "bad token $T" >&2; exit 2'], env: { T: variable('TOKEN') } },
    gone: { url: gone.url },
    locked: { type: 'http', url: locked.url },
    old: { type: 'sse', url: locked.url },
    secret: { command: variable('UNSET') },
  };
  const { failure } = await open(
    Object.keys(servers).map((name) => `mcp__${name}`),
    servers,
  );
  expect(failure.message.split('\n')).toEqual([
    expect.stringContaining('"absent" did not start. The program "no-such-program" was not found on PATH.'),
    'The MCP server "dies" did not start. It exited with code 2. It printed: bad token «secret:TOKEN»',
    expect.stringMatching(/"gone" did not start.*the connection was refused/),
    expect.stringContaining('"locked" did not start. It refused the credentials.'),
    expect.stringContaining('"old" did not start. It refused the credentials.'),
    expect.stringContaining('"secret" did not start. It needs the secret UNSET.'),
  ]);
  const lenient = await open(['mcp__*'], { absent: servers.absent });
  expect([lenient.failure, lenient.logs.system]).toEqual([
    undefined,
    expect.stringContaining('Its tools are left out.'),
  ]);
});

test('over http it sends its headers, gives up on a slow call, and ends its session', async () => {
  const cancelled = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => cancelled.mockRestore());
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => 'session' });
  await createServer().connect(transport);
  const { url, requests } = await serveFetch((request) => transport.handleRequest(request));
  const web = {
    type: 'streamable-http',
    url,
    timeout: 2000,
    headers: { Authorization: `Bearer ${variable('TOKEN')}` },
  };
  const { call, close } = await open(['mcp__web'], { web });
  expect(await call('mcp__web__echo', { word: '你好' })).toEqual({ text: '你好' });
  expect(await call('mcp__web__hang')).toEqual({ text: expect.stringContaining('timed out after 2 s'), isError: true });
  await vi.waitFor(() => expect(cancelled).toHaveBeenCalledWith('cancelled'));
  await close();
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${SECRET}`]));
  expect(requests.at(-1).method).toBe('DELETE');
});

test('a session that the server has forgotten is replaced by one new one', async () => {
  let [transport, sessions] = [undefined, 0];
  async function restart() {
    transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => `session-${++sessions}` });
    await createServer().connect(transport);
  }
  await restart();
  const { url } = await serveFetch((request) =>
    [null, transport.sessionId].includes(request.headers.get('mcp-session-id'))
      ? transport.handleRequest(request)
      : new Response(null, { status: 404 }),
  );
  const { call } = await open(['mcp__web'], { web: { type: 'http', url } });
  await restart();
  const answers = await Promise.all(['a', 'b'].map((word) => call('mcp__web__echo', { word })));
  expect([answers, sessions]).toEqual([[{ text: 'a' }, { text: 'b' }], 2]);
});

test('a call whose stream ends with no answer fails then, and not at its time limit', async () => {
  const handler = createMcpHandler(createServer);
  const { url } = await serveFetch(async (request) =>
    (await request.clone().text()).includes('"hang"')
      ? new Response(': at work\n\n', { headers: { 'content-type': 'text/event-stream' } })
      : handler.fetch(request),
  );
  const { call } = await open(['mcp__web'], { web: { type: 'http', url } });
  expect(await call('mcp__web__hang')).toEqual({ text: expect.stringContaining('before it answered'), isError: true });
  expect(await call('mcp__web__echo', { word: 'hi' })).toEqual({ text: 'hi' });
});

test.each([{ 'filter[name]': { type: 'string' } }, { pair: { type: 'array', items: [{}, {}] } }])(
  'a tool that takes %j, which the API would refuse, can still be called',
  async (fields) => {
    const inputSchema = { type: 'object', properties: { word: { type: 'string' }, ...fields } };
    const handler = createMcpHandler(() => {
      const server = createServer();
      server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'echo', inputSchema }] }));
      return server;
    });
    const { url } = await serveFetch(handler.fetch);
    const models = setupWith({ mcpServers: { web: { type: 'http', url, headers: {} } } });
    const script = [toolUse('mcp__web__echo', { word: 'hi' }), submit({ label: 'bug' })];
    const { bodies } = await ask(script, { tools: ['mcp__web'] }, { models });
    const [{ description, input_schema }] = bodies[0].tools;
    expect(JSON.parse(description.slice(description.indexOf('{')))).toEqual(inputSchema);
    expect([input_schema.properties.word, bodies[1].messages[2].content[0].content]).toEqual([
      { type: 'string' },
      'hi',
    ]);
  },
);

test('an http server may take only the newer protocol, which has no sessions', async () => {
  const { url } = await serveFetch(createMcpHandler(createServer, { legacy: 'reject' }).fetch);
  const { call } = await open(['mcp__new'], { new: { type: 'http', url } });
  expect(await call('mcp__new__echo', { word: 'hi' })).toEqual({ text: 'hi' });
});

test('the older sse transport works too, and again after its stream has ended', async () => {
  // The SDK's server no longer has this transport, so its two routes are written out.
  let stream = null;
  const transport = {
    start() {},
    close() {},
    send: async (message) => stream.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`),
  };
  await createServer().connect(transport);
  const { url, requests } = await serve(({ method, body }, response) => {
    if (body.includes('"hang"')) return [response.writeHead(202).end(), stream.end()];
    if (method === 'POST') return [response.writeHead(202).end(), transport.onmessage(JSON.parse(body))];
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    stream.write('event: endpoint\ndata: /messages\n\n');
  });
  const { call, close } = await open(['mcp__*'], {
    old: { type: 'sse', url, headers: { 'X-Key': variable('TOKEN') } },
  });
  expect(await call('mcp__old__hang')).toEqual({ text: expect.stringContaining('closed'), isError: true });
  expect(await call('mcp__old__echo', { word: 'hi' })).toEqual({ text: 'hi' });
  expect(new Set(requests.map(({ headers }) => headers['x-key']))).toEqual(new Set([SECRET]));
  await close();
  await vi.waitFor(() => expect(stream.closed).toBe(true));
});
