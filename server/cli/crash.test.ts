import { expect, test } from 'vitest';
import { signedIn, withToken } from '@/server/api/testing/client';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { isRunning } from '@/server/platform/process/testing/processes';
import { held, open, ROUTINES } from './testing/routines';
import { eventually, testWorkspace } from './testing/workspace';

const died = (pid) => eventually(() => expect(isRunning(pid)).toBe(false));
const counts = (workspace, gate = 'gate') =>
  ['before', 'pids', 'after'].map((file) => workspace.lines(`${gate}.${file}`).length);

async function killedMidStep(routine) {
  const workspace = await testWorkspace(ROUTINES);
  const run = workspace.start(`run ${routine}`);
  const pid = await held(workspace);
  await run.stop('SIGKILL');
  await died(pid);
  open(workspace);
  return { workspace, id: (await workspace.json('runs list')).json[0].id };
}

async function serverWithClient(workspace) {
  const server = await workspace.serve();
  const token = await (await signedIn(server.link)).trpc.tokens.create.mutate({ name: 'test', role: 'operator' });
  const client = withToken(server.url, token);
  async function hold(routine) {
    const { json } = await client.post(`/api/v1/routines/${routine}/runs`, { inputs: { gate: routine } });
    return { id: json.id, pid: await held(workspace, routine) };
  }
  return { server, token, client, hold };
}

test('after kill -9 of run, resume repeats a safe step and no finished one', async () => {
  const { workspace, id } = await killedMidStep('safe');
  expect(await workspace.json(`resume ${id}`)).toMatchObject({ code: 0, json: { status: 'succeeded' } });
  expect(counts(workspace)).toEqual([1, 2, 1]);
  expect((await workspace.run('logs')).stdout.match(/.*runs again/g)).toEqual([
    expect.stringMatching(/^\[hold\] Its worker stopped/),
  ]);
});

test('an unsafe step parks until it is named, and the run ends on its own version', async () => {
  const { workspace, id } = await killedMidStep('unsafe');
  expect(await workspace.run(`resume ${id} --from hold`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('first resume it with no step named'),
  });
  expect(await workspace.json(`resume ${id}`)).toMatchObject({
    code: 3,
    json: { status: 'needs_review', steps: { hold: { status: 'needs_review', error: { type: 'outcome.unknown' } } } },
  });
  expect(await workspace.run(`resume ${id}`)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining(`routinely reviews retry ${id}-`),
  });
  expect(counts(workspace)).toEqual([1, 1, 0]);

  workspace.write({ 'routines/unsafe.yaml': ROUTINES['routines/unsafe.yaml'].replace('first', 'second') });
  const resumed = await workspace.json(`resume ${id} --from hold`);
  expect(resumed).toMatchObject({ code: 0, json: { outputs: { edition: 'first' } } });
  expect(counts(workspace)).toEqual([1, 2, 1]);
});

test('after kill -9 of serve, the next server goes on, and has the history', async () => {
  const workspace = await testWorkspace(ROUTINES);
  const { server, token, client, hold } = await serverWithClient(workspace);
  const { json: past } = await client.post('/api/v1/routines/greet/runs', { wait: true });
  const [safe, unsafe] = [await hold('safe'), await hold('unsafe')];
  await server.stop('SIGKILL');
  await Promise.all([died(safe.pid), died(unsafe.pid)]);
  for (const gate of ['safe', 'unsafe']) open(workspace, gate);

  const next = withToken((await workspace.serve()).url, token);
  await next.reaches(safe.id, 'succeeded');
  expect((await next.reaches(unsafe.id, 'needs_review')).steps.hold.error.type).toBe('outcome.unknown');
  expect(counts(workspace, 'safe')).toEqual([1, 2, 1]);
  expect(counts(workspace, 'unsafe')).toEqual([1, 1, 0]);
  expect((await next.get(`/api/v1/runs/${past.id}`)).json).toEqual(past);
  expect((await next.get(`/api/v1/runs/${safe.id}/log`)).text).toContain('before | early');
});

test('SIGTERM lets the step under way finish, and starts no other', async () => {
  const workspace = await testWorkspace(ROUTINES);
  const { server, hold } = await serverWithClient(workspace);
  const { id } = await hold('unsafe');
  server.child.kill('SIGTERM');
  await server.printed(/Stopping/);
  open(workspace, 'unsafe');
  expect((await server.ended).code).toBe(0);
  expect(counts(workspace, 'unsafe')).toEqual([1, 1, 0]);

  expect(await workspace.json(`resume ${id}`)).toMatchObject({ code: 0 });
  expect(counts(workspace, 'unsafe')).toEqual([1, 1, 1]);
});

if (POSTGRES_URL) {
  test('a second server leaves live runs alone, and takes over from a dead one', async () => {
    const workspace = await testWorkspace(ROUTINES);
    const { server, token, hold } = await serverWithClient(workspace);
    const [safe, unsafe] = [await hold('safe'), await hold('unsafe')];
    const second = withToken((await workspace.serve()).url, token);
    open(workspace, 'unsafe');
    expect((await second.reaches(unsafe.id, 'succeeded')).steps.hold.attempts).toBe(1);
    expect(isRunning(safe.pid)).toBe(true);

    await server.stop('SIGKILL');
    await held(workspace, 'safe', 2);
    open(workspace, 'safe');
    await second.reaches(safe.id, 'succeeded');
    expect(counts(workspace, 'safe')).toEqual([1, 2, 1]);
  });
}
