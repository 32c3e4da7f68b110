import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '@/server/platform/database/open';
import { POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { readSettings } from '@/server/platform/settings';
import { eventually, testWorkspace } from './testing/workspace';

const shell = (step, command, more = '') => `{ step: ${step}, agent: shell, inputs: { command: "${command}" }${more} }`;
const FILES = {
  'routines/top.yaml': `workflow: [{ step: a, agent: train }, ${shell('b', 'echo top >> log', ', depends_on: a')}]`,
  'routines/train.yaml': 'runs_on: [gpu, linux]\nconcurrency: 1\nworkflow: [{ step: a, agent: leaf }]',
  'routines/leaf.yaml': `workflow: [${shell('a', 'echo leaf >> log')}]`,
  'routines/after.yaml': `triggers: [{ routine: train }]\nworkflow: [${shell('a', 'echo after >> log')}]`,
  'routines/typo.yaml': `runs_on: gup\nworkflow: [${shell('a', 'echo typo >> log')}]`,
  'routines/long.yaml': `workflow: [${shell('a', 'echo a >> long; until test -e ../go; do sleep 0.1; done')}, ${shell('b', 'echo b >> long', ', depends_on: a')}]`,
  'routines/tree.yaml': `
workspace: { ref: HEAD }
workflow: [${shell('a', 'touch made')}, { step: gate, agent: approval, depends_on: a, inputs: { title: Go? } }, ${shell('b', 'test -e made', ', depends_on: gate')}]`,
};

test.skipIf(POSTGRES_URL)('the embedded database has no workers, and a command needs the labels itself', async () => {
  const { run } = await testWorkspace(FILES);
  for (const command of ['worker', 'serve --no-worker'])
    expect(await run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a Postgres server') });
  expect(await run('run train')).toMatchObject({ code: 2, stderr: expect.stringContaining('LABELS=gpu,linux') });
  expect((await run('run top', { env: { ROUTINELY_LABELS: 'linux,gpu' } })).code).toBe(0);
});

test.runIf(POSTGRES_URL)('workers take runs by label and by worktree, and drain', { timeout: 240_000 }, async () => {
  const workspace = await testWorkspace(FILES);
  const { dir, lines, json, run, start } = workspace;
  const [url] = await start('serve --port 0 --no-worker --name front').printed(/http:\/\/[^/]+(?=\/)/);
  const headers = { authorization: `Bearer ${(await run('token create t --role admin')).stdout.trim()}` };
  const ask = async (path, body) =>
    (
      await fetch(`${url}/api/v1${path}`, { headers, method: body ? 'POST' : 'GET', body: JSON.stringify(body) })
    ).json();
  const launch = async (routine) => (await ask(`/routines/${routine}/runs`, {})).id;
  const reaches = (id, part) => eventually(async () => expect(await ask(`/runs/${id}`)).toMatchObject(part));

  const key = readFileSync(join(workspace.env.ROUTINELY_DATA_DIR, 'secret-key'), 'utf8').trim();
  function worker(name, options = '', ROUTINELY_SECRET_KEY = key) {
    workspace.write({ [`${name}/file`]: '' });
    const git = 'git init -q && git add file && git -c user.name=t -c user.email=t@t commit -q --allow-empty -m t';
    execFileSync('sh', ['-c', git], { cwd: join(dir, name), env: workspace.env });
    const env = { ROUTINELY_DATA_DIR: '', ROUTINELY_SECRET_KEY };
    return start(`worker --project ${name} --name ${name} ${options}`.trim(), { env });
  }
  expect((await worker('keyless', '', '').ended).stderr).toContain('has no key');
  expect(existsSync(join(dir, 'keyless/.routinely'))).toBe(false);
  expect((await worker('keyless', '', 'x'.repeat(32)).ended).stderr).toContain("is not this database's");

  const detached = await run('run typo --detach');
  expect(detached.stderr).toContain('Waiting for a worker');
  const [typo, long] = [detached.stdout.trim(), await launch('long')];
  await reaches(long, { status: 'queued', waits_for_worker: { labels: [] } });
  const plain = worker('plain', '--labels linux');
  await eventually(() => expect(lines('plain/long')).toEqual(['a']));
  await reaches(typo, { status: 'queued', waits_for_worker: { labels: ['gup'] } });
  await ask(`/runs/${typo}/cancel`, {});
  await reaches(typo, { status: 'cancelled' });
  const tree = await launch('tree');
  await reaches(tree, { status: 'waiting' });

  // The command's own run stays in its folder, and the child's child follows the child.
  const top = start('run top');
  await top.printed(/child run \S+ of "train" needs a worker with the labels "gpu" and "linux"/);
  worker('gpu', '--labels gpu,linux --concurrency 1');
  expect((await top.ended).code).toBe(0);
  expect([lines('log'), lines('gpu/log')[0]]).toEqual([['top'], 'leaf']);
  await eventually(() => expect([...lines('plain/log'), ...lines('gpu/log')].sort()).toEqual(['after', 'leaf']));

  plain.child.kill('SIGTERM');
  await eventually(async () =>
    expect((await ask('/workers')).items).toMatchObject([
      { name: 'front', kind: 'server', concurrency: 0 },
      { name: 'gpu', state: 'live', labels: ['gpu', 'linux'] },
      { name: 'plain', state: 'draining', labels: ['linux'], runs: [{ id: long }] },
    ]),
  );
  expect(await (await fetch(`${url}/metrics`, { headers })).text()).toContain('routinely_workers{state="draining"} 1');
  workspace.write({ go: '' });
  expect((await plain.ended).code).toBe(0);
  await reaches(long, { status: 'succeeded' });
  expect([lines('plain/long'), lines('gpu/long')]).toEqual([['a'], ['b']]);

  // Its worktree is with the worker that stopped.
  const [{ id: review }] = (await ask(`/runs/${tree}`)).reviews;
  const approval = start(`reviews approve ${review}`);
  await reaches(tree, { waits_for_worker: { needs_folder: true, worker: 'plain' } });
  worker('plain');
  await reaches(tree, { status: 'succeeded' });
  await approval.ended;
  expect((await json('workers list')).json.map(({ name }) => name)).toEqual(['front', 'gpu', 'plain']);
});

test.runIf(POSTGRES_URL)('a database is served from one folder, and not from a copy of it', async () => {
  const { dir, env, start } = await testWorkspace({ 'routinely.yaml': '' });
  const serve = (options) => start(`serve --port 0 --no-worker ${options}`);
  const [first, second] = [serve('--name first'), serve('--name second')];
  for (const server of [first, second]) await server.printed(/is serving/);
  cpSync(dir, `${dir}-copy`, { recursive: true });
  expect(await serve(`--project ${dir}-copy`).ended).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/served from another folder .*"first"/),
  });

  // One that was not heard meanwhile gives way.
  await first.stop('SIGTERM');
  second.child.kill('SIGSTOP');
  const database = await openDatabase(readSettings(dir, env));
  await database.query(`UPDATE "Worker" SET "seenAt" = now() - interval '1 minute'`, []);
  await database.close();
  await serve(`--project ${dir}-copy`).printed(/is serving/);
  second.child.kill('SIGCONT');
  expect(await second.ended).toMatchObject({ code: 2, stderr: expect.stringContaining('has taken over') });
});
