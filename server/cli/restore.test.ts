import { expect, it } from 'vitest';
import { signedIn, withToken } from '@/server/api/testing/client';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { eventually, testWorkspace } from './testing/workspace';

const FILES = {
  'routines/outer.yaml': 'workflow: [{ step: call, agent: inner }]',
  'routines/inner.yaml': `
workflow:
  - { step: hear, agent: wait, inputs: { event: go } }
  - { step: pay, agent: shell, depends_on: [hear], inputs: { command: "echo {{ run.id }} >> paid" } }`,
  'routines/marker.yaml': 'workflow: [{ step: a, agent: set, inputs: { delay_seconds: 2 } }]',
  'routines/after.yaml': 'triggers: [{ routine: outer }]\nworkflow: [{ step: a, agent: set }]',
};

// Each start of the embedded database costs seconds, and the hold is the same there.
it.runIf(POSTGRES_URL)('holds a waiting run after a restore, and lets it go on after a move', async () => {
  const source = await testWorkspace(FILES);
  const first = await source.serve();
  const admin = await signedIn(first.link);
  const token = await admin.trpc.tokens.create.mutate({ name: 'admin', role: 'admin' });
  const api = withToken(first.url, token);
  const { id } = (await api.post('/api/v1/routines/outer/runs', { wait: true })).json;
  const unwanted = (await api.post('/api/v1/routines/outer/runs', { wait: true })).json.id;
  const { file } = (await source.json('backup')).json;
  expect(file).toMatch(/\/routinely-data-\w+\/backups\/routinely-.+\.backup$/);
  await first.stop('SIGKILL');

  // Its database has been opened by a server, which is no data.
  const target = await testWorkspace(FILES);
  await (await target.serve()).stop('SIGTERM');
  const restored = await target.run(['restore', file]);
  expect(restored.stdout + restored.stderr).toMatch(
    new RegExp(`Held, .*\\n  ${id}\\n  ${unwanted}\\n\\n[^]*key.* is not in`),
  );

  async function serveAndSignal() {
    const server = await target.serve();
    const api = withToken(server.url, token);
    await api.post('/api/v1/events', { event: 'go' });
    return { server, api };
  }
  const held = await serveAndSignal();
  await held.api.post(`/api/v1/runs/${unwanted}/cancel`, {});
  await held.api.reaches(unwanted, 'cancelled');
  // The sweep has had its turns by the time that this ends.
  await held.api.post('/api/v1/routines/marker/runs', { wait: true });
  expect(target.lines('paid')).toEqual([]);
  expect((await held.api.get(`/api/v1/runs/${id}/comments`)).json.items[0].text).toContain(`routinely resume ${id}`);
  expect((await held.api.get(`/api/v1/runs/${id}`)).json.is_held).toBe(true);
  expect((await target.run(['runs', 'show', id])).stdout).toMatch(/Held since a restore.*\nTo let it go on/);
  const listed = (await target.run(['runs', 'list'])).stdout.split('\n');
  const isMarked = (run) => listed.find((line) => line.includes(run)).includes('held since a restore');
  expect([id, unwanted].map(isMarked)).toEqual([true, false]);
  const heldLines = async () => (await target.run(['doctor'])).stdout.match(/".*" is held.*/g);
  expect(await heldLines()).toEqual([`"outer" is held since a restore. See: routinely runs show ${id}`]);
  await held.api.post(`/api/v1/runs/${id}/resume`, {});
  expect((await held.api.get(`/api/v1/runs/${id}`)).json.is_held).toBeUndefined();
  await held.api.reaches(id, 'succeeded');
  expect(target.lines('paid')).toHaveLength(1);
  await held.server.stop('SIGKILL');

  await eventually(async () => expect((await target.run(['restore', file, '--replace', '--moved'])).stderr).toBe(''));
  await (await serveAndSignal()).api.reaches(id, 'succeeded');
});

it.runIf(POSTGRES_URL)('after a move, nothing goes on with the embedded database', async () => {
  const { run, serve } = await testWorkspace(FILES);
  const embedded = { env: { ROUTINELY_DATABASE_URL: '' } };
  const server = await serve(embedded);
  await run('backup ../move.backup', embedded);
  expect((await run('restore ../move.backup --moved')).stderr).toMatch(/The server .* Stop it, make the backup again/);
  await server.stop('SIGTERM');
  expect((await run('restore ../move.backup --moved')).stdout).toContain('needs ROUTINELY_DATABASE_URL');
  for (const command of ['runs list', 'serve --port 0'])
    expect(await run(command, embedded)).toMatchObject({ code: 2, stderr: expect.stringContaining('has moved') });

  await run('restore ../move.backup --moved --replace', embedded);
  expect((await run('runs list', embedded)).code).toBe(0);
});

it('names the folder that a backup lacks', async () => {
  const { run } = await testWorkspace(FILES);
  expect(await run('backup nowhere/')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/nowhere does not exist/),
  });
});
