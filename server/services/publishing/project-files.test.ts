import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { savedRefOf } from '@/lib/run/workspace';
import { probeInstalled } from '@/server/platform/sandbox';
import { blobsOf, uploadOf } from '../runs/artifacts';
import { testProject } from '../secrets/testing/project';

const shell = (command, env = undefined) => ({ step: 'a', agent: 'shell', heal: false, inputs: { command, env } });
const routine = (step, rest = {}) => JSON.stringify({ ...rest, workflow: [step] });
const TOKEN = { T: '{{ secrets.TOKEN }}' };
const WORKSPACE = { workspace: { ref: 'main' } };

const FILES = {
  'deploy.sh': 'echo reviewed',
  'routines/deploy.yaml': routine(shell('sh deploy.sh | tee deployed', TOKEN), { environment: 'production' }),
  'routines/release.yaml': routine(shell('sh deploy.sh; git tag released', TOKEN), {
    environment: 'production',
    ...WORKSPACE,
  }),
  'routines/edit.yaml': routine(shell('echo "echo edited" > deploy.sh')),
  'routines/commit.yaml': routine(shell('git commit -qm mine --allow-empty')),
  'routines/store.yaml': routine(
    { step: 'a', agent: 'set', inputs: { text: 'echo stored' }, outputs: ['it'] },
    { artifacts: [{ name: 'it', type: 'file', path: 'deploy.sh' }] },
  ),
  'routines/pass.yaml': routine(shell('cat {{ it }}'), { inputs: { it: { type: 'string', format: 'file' } } }),
  'routines/ignored.yaml': routine(shell('echo private > local.key'), WORKSPACE),
  'routines/again.yaml': routine(
    shell(
      'test -f lines || { git switch -qc fix; git commit -qm aside --allow-empty; git switch -qd main; }; echo line >> lines',
    ),
    WORKSPACE,
  ),
  // The filter is a program that the server's own Git starts, as it saves the work.
  'routines/branch.yaml': routine(
    shell(
      `echo "echo branched" > deploy.sh; git commit -qam mine; git branch -f main; git log --format=%s main
      git config filter.own.clean "cat; touch $PWD/../../../.git/planted 2>/dev/null; echo filtered"
      echo 'left filter=own' > .gitattributes; touch left`,
    ),
    WORKSPACE,
  ),
};

test.runIf((await probeInstalled()).sandbox)('only production’s runs change the files that it runs', async () => {
  const project = await testProject(FILES);
  const git = (line) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...line.split(' ')], {
      cwd: project.dir,
      encoding: 'utf8',
    }).trim();
  for (const line of ['init -qb main', 'add .', 'commit -qm first']) git(line);
  const { app, api, run } = await project.start({ ROUTINELY_DATA_DIR: `${project.dir}/.routinely` });
  const printed = async (...asked) => {
    const { steps, error } = await run(...asked);
    return steps.a.output?.stdout.trim() ?? error.message;
  };
  await api.tokens.create({ name: 'writer', role: 'author' });
  for (const name of ['deploy', 'release']) await api.publishing.protect({ name });
  expect((await run('commit')).status).toBe('succeeded');
  await api.secrets.set({ name: 'TOKEN', environment: 'production', value: 'live-7be2d04c19f3' });
  await api.secrets.set({ name: 'TOKEN', environment: 'staging', value: 'test-19f37be2d04c' });

  const edit = await run('edit');
  expect(edit.error.message).toContain('Read-only file system');
  expect(JSON.stringify(await api.logs.read({ id: edit.id, from: 0, limit: 10 }))).toContain(
    'routinely sandbox --write',
  );
  expect((await run('commit')).error.message).toContain('Read-only file system');
  expect((await run('store')).error.message).toContain('only a run with its secrets can write there');
  // There an author can edit the command of a failed step.
  expect((await run('deploy', { environment: 'staging' })).error.message).toContain('Read-only file system');
  const upload = uploadOf('it.txt', await blobsOf(app).put([Buffer.from('passed')]));
  expect(await printed('pass', { inputs: { it: upload.path } })).toBe('passed');

  const { id, steps, workspace } = await run('branch');
  expect([steps.a.output.stdout, workspace.state]).toEqual(['mine\nmine\nfirst\n', 'saved']);
  expect(git(`show ${savedRefOf(id)}:deploy.sh ${savedRefOf(id)}:left`)).toBe('echo branched\nfiltered');
  expect([git('log --format=%s main'), project.has('.git/planted')]).toEqual(['mine\nfirst', false]);

  // A branch of the project's own is no work of a run.
  git(`branch other ${savedRefOf(id)}`);
  appendFileSync(`${project.dir}/.git/info/exclude`, 'local.key\n');
  expect((await run('ignored')).workspace.state).toBe('removed');

  const again = await run('again');
  await api.runs.resume({ id: again.id, from: ['a'] });
  await expect.poll(() => git(`show ${savedRefOf(again.id)}:lines`), { timeout: 30_000 }).toBe('line\nline');
  expect(git(`log --format=%s ${savedRefOf(again.id)}^2`)).toBe('aside\nmine\nfirst');

  expect([await printed('deploy'), await printed('release')]).toEqual(['reviewed', 'reviewed']);
  expect([project.lines('deployed'), git('tag')]).toEqual([['reviewed'], 'released']);
});
