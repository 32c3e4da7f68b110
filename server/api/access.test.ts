import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasRole, ROLES } from '@/lib/roles';
import { ROUTINES } from '@/server/cli/testing/routines';
import { createWorkspace, eventually, type Server, type Workspace } from '@/server/cli/testing/workspace';
import { rest } from './rest';
import { appRouter } from './router';
import { type Client, clientOf, signedIn, withToken } from './testing/client';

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

/** What a viewer may not do. Every other procedure must be a query or a subscription. */
const PROCEDURE_RIGHTS = {
  'session.createLink': 'admin',
  'tokens.list': 'admin',
  'tokens.create': 'admin',
  'tokens.revoke': 'admin',
  'providers.save': 'admin',
  'providers.remove': 'admin',
  'providers.makeDefault': 'admin',
  'providers.test': 'admin',
  'trust.grant': 'admin',
  'trust.revoke': 'admin',
  'trust.list': 'author',
  'routines.check': 'author',
  'files.save': 'author',
  'files.restore': 'author',
  'files.create': 'author',
  'files.import': 'author',
  'files.rename': 'author',
  'files.archive': 'author',
  'files.unarchive': 'author',
  'files.setPositions': 'author',
  'describe.hasProvider': 'author',
  'describe.round': 'author',
  'knowledge.classify': 'viewer',
  'teach.draft': 'author',
  'teach.preview': 'author',
  'teach.save': 'author',
  'teach.markIdempotent': 'author',
  'artifacts.beginUpload': 'operator',
  'artifacts.appendUpload': 'operator',
  'artifacts.finishUpload': 'operator',
  'runs.start': 'operator',
  'runs.execute': 'operator',
  'runs.cancel': 'operator',
  'runs.resume': 'operator',
  'reviews.decide': 'operator',
  'schedules.pause': 'operator',
  'schedules.resume': 'operator',
  'events.emit': 'operator',
};

async function statusOfProcedure(client, path, type) {
  if (type === 'query') return (await client.get(`/api/trpc/${path}`)).status;
  if (type === 'mutation')
    return (await client.post(`/api/trpc/${path}`, {}, { 'content-type': 'application/json' })).status;
  const stream = await client.subscribe(path);
  const first = await eventually(() => stream.events().find(({ type }) => type !== 'connected') ?? expect.fail());
  stream.close();
  return first.type === 'message' ? 200 : first.data.data.httpStatus;
}

async function expectGuarded(what, needed, statusFor) {
  for (const stranger of [nobody, withToken(server.url, 'rtn_wrong'), clientOf(server.url, { cookie: 'a=b' })]) {
    expect(await statusFor(stranger), `${what} as nobody`).toBe(401);
  }
  for (const role of ROLES) {
    expect(hasRole(role, needed) ? [200, 400, 404] : [403], `${what} as ${role}`).toContain(await statusFor(as[role]));
  }
}

test('every procedure is closed to nobody, and to each role below its right', async () => {
  const procedures = Object.entries(appRouter._def.procedures);
  expect(procedures.map(([path]) => path)).toEqual(expect.arrayContaining(Object.keys(PROCEDURE_RIGHTS)));
  for (const [path, { _def }] of procedures) {
    if (_def.type === 'mutation') expect(PROCEDURE_RIGHTS).toHaveProperty([path]);
    await expectGuarded(path, PROCEDURE_RIGHTS[path] ?? 'viewer', (client) =>
      statusOfProcedure(client, path, _def.type),
    );
  }
});

test('so is every REST route', async () => {
  for (const { method, path } of [...rest.routes, { method: 'GET', path: '/unknown' }]) {
    const statusFor = async (client) => (await client.send(method, `/api/v1${path.replace(/:\w+/g, 'x')}`)).status;
    await expectGuarded(`${method} ${path}`, method === 'GET' ? 'viewer' : 'operator', statusFor);
  }
});

test('outside the API, nobody gets only the health check and the way to sign in', async () => {
  expect(await nobody.get('/healthz')).toMatchObject({ status: 200, json: { status: 'ok' } });
  for (const path of ['/', '/runs/x', '/_next/image?url=x', '/_next/static/..%2f..%2fBUILD_ID', '/sign-in/x']) {
    expect(await nobody.get(path), path).toMatchObject({ status: 302, headers: { location: '/sign-in' } });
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
