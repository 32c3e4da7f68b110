import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { held, open, ROUTINES } from './testing/routines';
import { testWorkspace, withJson } from './testing/workspace';

test('a command drives only its own run', async () => {
  const workspace = await testWorkspace(ROUTINES);
  const killed = workspace.start('run safe');
  await held(workspace);
  await killed.stop('SIGKILL');

  const own = workspace.start('run safe --input gate=own');
  await held(workspace, 'own');
  const { json } = await workspace.json('runs list');
  open(workspace, 'own');
  expect((await own.ended).code).toBe(0);
  expect(json.map(({ status }) => status)).toEqual(['running', 'running']);
  expect(workspace.lines('gate.pids')).toHaveLength(1);
});

if (!POSTGRES_URL) {
  test('commands that start at once on a fresh folder share one private database', async () => {
    const workspace = await testWorkspace(ROUTINES, { storage: false });
    // The user's own database, which is never Routinely's.
    const env = { DATABASE_URL: 'not-an-address' };
    const runs = await Promise.all(
      ['a', 'b', 'c', 'd'].map((name) => workspace.json(`run greet --input name=${name}`, { env })),
    );
    expect(runs.map(({ json }) => json.outputs?.text)).toEqual(['hello a', 'hello b', 'hello c', 'hello d']);
    expect((await workspace.json('runs list')).json).toHaveLength(4);
    expect(statSync(join(workspace.dir, '.routinely')).mode & 0o777).toBe(0o700);
    expect(workspace.lines('.routinely/.gitignore')).toEqual(['*']);
  });

  test('the holder stays for its guest, and a server waits for both', async () => {
    const workspace = await testWorkspace(ROUTINES);
    const holder = workspace.start('run safe --input gate=holder');
    await held(workspace, 'holder');
    const guest = workspace.start('run unsafe --input gate=guest');
    await held(workspace, 'guest');
    const server = workspace.start('serve --port 0');
    await server.printed(/Waiting for the command/);

    open(workspace, 'holder');
    await holder.printed(/Staying until the other commands/);
    open(workspace, 'guest');
    expect([(await holder.ended).code, (await guest.ended).code]).toEqual([0, 0]);
    await server.printed(/Sign in with this link/);
  });

  test('a guest whose holder is killed says how to go on, and that works', async () => {
    const workspace = await testWorkspace(ROUTINES);
    const server = await workspace.serve();
    const guest = workspace.start('run safe --json');
    await guest.printed(/holding/);
    await server.stop('SIGKILL');
    const { code, json, stderr } = withJson(await guest.ended);
    expect(code).toBe(1);
    expect(json.error.message).toMatch(/server that held the database .* has stopped/);
    const [, id] = stderr.match(/routinely resume (\w+)/);

    open(workspace);
    expect(await workspace.json(`resume ${id}`)).toMatchObject({ code: 0, json: { status: 'succeeded' } });
  });

  test('a very long path is locked too: against a second server, and runs of another project', async () => {
    const workspace = await testWorkspace({
      ...ROUTINES,
      'other/routines/greet.yaml': 'workflow: [{ step: a, agent: set }]',
    });
    const env = { ROUTINELY_DATA_DIR: join(workspace.dir, 'deep '.repeat(20), '数据'.repeat(20)) };
    const server = await workspace.serve({ env });
    const commands = ['run greet --detach', 'serve --port 0', 'run greet --project other', 'runs list --project other'];
    expect(await Promise.all(commands.map((command) => workspace.run(command, { env })))).toMatchObject([
      { code: 0 },
      { code: 1, stderr: expect.stringContaining(`Another server (process ${server.child.pid})`) },
      { code: 2, stderr: expect.stringContaining(`works in another project, ${workspace.dir}.`) },
      { code: 0 },
    ]);
    expect((await server.stop('SIGTERM')).code).toBe(0);
    expect(readdirSync(workspace.env.TMPDIR)).toEqual([]);
  });
}
