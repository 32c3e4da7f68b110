import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROLES } from '@/lib/roles';
import { ROUTINES } from '@/server/cli/testing/routines';
import { createWorkspace, eventually, type Server, type Workspace } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';
import { publicRoutes } from './listeners';
import { appRouter } from './router';
import { type Client, clientOf, signedIn, withToken } from './testing/client';
import { OTHER_RIGHTS, PROCEDURE_RIGHTS } from './testing/rights';

const PUBLIC_URL = 'https://routinely.example.invalid';

let workspace: Workspace;
let server: Server;
let nobody: Client;
let owner: Client;
const as = {};
beforeAll(async () => {
  workspace = await createWorkspace({ ...ROUTINES, 'routinely.yaml': 'secrets_from_env: [API_TOKEN]' });
  server = await workspace.serve({ env: { API_TOKEN: 'from-the-server' } });
  nobody = clientOf(server.url);
  owner = await signedIn(server.link);
  for (const role of ROLES) as[role] = await newToken(role, role);
});
afterAll(() => workspace.remove());

const newToken = async (name, role) => withToken(server.url, await owner.trpc.tokens.create.mutate({ name, role }));
const newLink = () => owner.trpc.session.createLink.mutate();

async function statusOfProcedure(client, path, type) {
  if (type === 'query') return (await client.get(`/api/trpc/${path}`)).status;
  if (type === 'mutation')
    return (await client.post(`/api/trpc/${path}`, {}, { 'content-type': 'application/json' })).status;
  const stream = await client.subscribe(path);
  const first = await eventually(() => stream.events().find(({ type }) => type !== 'connected') ?? expect.fail());
  stream.close();
  return first.type === 'message' ? 200 : first.data.data.httpStatus;
}

/** The lowest role that gets past the guard, after checking that each role above it does too. */
async function rightSeen(what, statusFor) {
  const strangers = [nobody, withToken(server.url, 'rtn_wrong'), clientOf(server.url, { cookie: 'a=b' })];
  const statuses = await Promise.all([...strangers, ...ROLES.map((role) => as[role])].map(statusFor));
  expect.soft(statuses.join(' '), what).toMatch(/^((401 ){3}(40[13] )*)?((20\d|302|40[04569]|415) ?)+$/);
  const first = statuses.findIndex((status) => status !== 401 && status !== 403);
  return ROLES[first - strangers.length] ?? 'nobody';
}

/** From the manual's table, so that what it says is what holds. */
function documentedRight(method, path) {
  const named = path.replace(/:(\w+)(?:\{.*\})?/g, (_, name) => name.toUpperCase());
  const rows = readFileSync(join(PACKAGE_DIR, 'docs/api.md'), 'utf8').split('\n');
  return rows.find((row) => row.startsWith(`| \`${method} ${named}\` |`))?.split(' | ')[1];
}

test('every procedure, route, stream and download has a declared right, and holds to it', async () => {
  const seen = {};
  for (const [path, { _def }] of Object.entries(appRouter._def.procedures)) {
    seen[path] = await rightSeen(path, (client) => statusOfProcedure(client, path, _def.type));
  }

  const declared = { ...PROCEDURE_RIGHTS, ...OTHER_RIGHTS };
  const { routes } = publicRoutes({ settings: { env: {} }, key: { fingerprint: '' } }, { host: '' });
  // What the wildcards pass on is in the procedures above, and the pages below.
  for (const { method, path } of routes.filter((route) => !route.path.endsWith('*'))) {
    const [route, address] = [`${method} ${path}`, path.replace(/:\w+(?:\{.*\})?/g, 'x')];
    declared[route] ??= documentedRight(method, path);
    seen[route] = await rightSeen(
      route,
      async (client) => (await client.send(method === 'ALL' ? 'POST' : method, address)).status,
    );
  }
  expect(seen).toEqual(declared);
  expect(await rightSeen('an unknown route', async (client) => (await client.get('/api/x')).status)).toBe('viewer');
});

test('outside the API, nobody gets only the health check and the way to sign in', async () => {
  expect(await nobody.get('/healthz')).toMatchObject({ status: 200, json: { status: 'ok' } });
  for (const path of ['/', '/runs/x', '/_next/image?url=x', '/_next/static/..%2f..%2fBUILD_ID', '/sign-in/x']) {
    expect(await nobody.get(path), path).toMatchObject({
      status: 302,
      headers: { location: expect.stringMatching(/^\/sign-in(\?|$)/) },
    });
  }
  for (const path of ['/api/auth/sign-out', '/api/auth/sign-up/email', '/api/auth/sign-in/magic-link']) {
    expect((await nobody.post(path, {})).status, path).toBe(401);
  }
});

test("an operator runs the project's routines as they are, and no more", async () => {
  const { start } = as.operator.trpc.runs;
  for (const request of [
    { routine: { file: 'own.yaml', source: ROUTINES['routines/greet.yaml'] } },
    { routine: 'greet', provider: { apiKey: 'key', baseUrl: server.url } },
    { routine: 'secret', secrets: { API_TOKEN: 'mine' } },
  ]) {
    await expect(start.mutate(request)).rejects.toThrow('needs the role "author"');
  }
  await as.operator.trpc.runs.execute.mutate({ routine: 'secret', wait: true });
  expect(workspace.lines('secret.txt')).toEqual(['from-the-server']);
});

test('a sign-in link works once, and HEAD does not use it', async () => {
  const path = (await newLink()).slice(server.url.length);
  expect((await nobody.send('HEAD', path)).headers['set-cookie']).toBeUndefined();
  const answers = await Promise.all([1, 2, 3].map(() => nobody.get(path)));
  expect(answers.map(({ headers }) => headers.location).sort()).toEqual([
    '/',
    '/sign-in?error=link',
    '/sign-in?error=link',
  ]);
  const cookies = answers.flatMap(({ headers }) => headers['set-cookie'] ?? []);
  expect(cookies).toEqual([expect.stringMatching(/HttpOnly; SameSite=Lax/)]);
  for (const query of ['', '?token=', '?token=%00']) {
    expect((await nobody.get(`/api/auth/sign-in${query}`)).headers.location).toBe('/sign-in?error=link');
  }
});

test('signing out and revoking end access, and the streams that were open', async () => {
  const [browser, script] = [await signedIn(await newLink()), await newToken('brief', 'viewer')];
  expect(await browser.trpc.session.me.query()).toMatchObject({ name: 'owner', role: 'admin' });
  const streams = await Promise.all([browser, script].map((client) => client.subscribe('live.changes')));

  await browser.post('/api/auth/sign-out');
  await owner.trpc.tokens.revoke.mutate({ name: 'brief' });
  for (const client of [browser, script]) expect((await client.get('/api/v1/runs')).status).toBe(401);
  for (const stream of streams) {
    await stream.ended;
    expect(stream.events().at(-1).data.data.code).toBe('UNAUTHORIZED');
  }
  expect((await owner.get('/api/v1/runs')).status).toBe(200);
});

test('a foreign Host or Origin is refused, signed in or not', async () => {
  const { port } = new URL(server.url);
  const start = (headers) => owner.post('/api/v1/routines/greet/runs', {}, headers);
  for (const headers of [
    { host: `rebound.invalid:${port}` },
    { host: `localhost.rebound.invalid:${port}` },
    { origin: PUBLIC_URL },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await start(headers)).toMatchObject({ status: 403, text: expect.stringContaining('ROUTINELY_PUBLIC_URL') });
    expect((await nobody.get('/healthz', headers)).status).toBe(403);
  }
  expect((await start({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).status).toBe(200);
});
