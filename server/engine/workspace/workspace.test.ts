import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { KEPT_WORKSPACES, savedRefOf } from '@/lib/run/workspace';
import {
  bash,
  byTurn,
  edit,
  read,
  resultsOf,
  startMessagesServer,
  text,
  toolUse,
} from '@/server/agents/model/testing/messages-server';
import { temporaryFolder } from '@/server/platform/process/testing/processes';
import { writeFiles } from '@/server/project/testing/folder';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

const AS_ADA = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', '-c', 'core.hooksPath=/dev/null'];
const gitAt = (cwd) => (line) =>
  execFileSync('git', [...AS_ADA, ...line.split(' ')], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** A clone whose project is in app/, with work in progress and hooks that leave a trace. Its remote has pull requests. */
function repository() {
  const top = temporaryFolder();
  const [remote, dir] = [join(top, 'remote'), join(top, '克 隆')];
  writeFiles(remote, { 'app/name.txt': 'main\n', 'README.md': 'Read me.\n' });
  const there = gitAt(remote);
  for (const line of ['init -b main', 'add .', 'commit -m first', 'clone . ../clone']) there(line);
  renameSync(join(top, 'clone'), dir);
  for (const pull of [1, 2]) {
    writeFiles(remote, { 'app/name.txt': `pull ${pull}\n` });
    for (const line of ['commit -am next', `update-ref refs/pull/${pull}/head HEAD`]) there(line);
  }
  const git = gitAt(dir);
  writeFiles(dir, { 'app/name.txt': 'mine\n' });
  git('add .');
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change', 'pre-commit'])
    writeFileSync(join(dir, '.git/hooks', hook), `#!/bin/sh\ntouch ${top}/hooked\n`, { mode: 0o755 });
  const home = join(dir, 'app/.routinely/workspaces');
  return {
    git,
    there,
    dir,
    home,
    checkout: () => [
      readFileSync(join(dir, '.git/index'), 'hex'),
      git('--no-optional-locks status --porcelain --branch'),
      git('for-each-ref refs/heads refs/remotes refs/tags refs/routinely/fetched'),
      existsSync(join(top, 'hooked')),
    ],
    async create(ref, steps, options = {}) {
      const yaml = `inputs: { ref: {} }\nworkspace: { ref: "{{ ref }}" }\n${steps}`;
      const run = await shelveRun(memoryShelf, yaml, { inputs: { ref }, ...options });
      Object.assign(run.engine, { workDir: join(dir, 'app'), dataDir: join(dir, 'app/.routinely') });
      return run;
    },
  };
}

const shell = (...commands) =>
  `workflow: ${JSON.stringify(
    commands.map((command, n) => ({
      step: `s${n}`,
      agent: 'shell',
      heal: false,
      inputs: { command },
      depends_on: n ? [`s${n - 1}`] : [],
    })),
  )}`;

it("gives runs at once their own refs, from the remote too, and leaves the user's checkout as it was", async () => {
  const { create, checkout, git, there, home } = repository();
  const before = checkout();
  const refs = ['HEAD', 'main', 'refs/pull/1/head', 'refs/pull/1/head', 'pull/2/head', 'origin/main'];
  const runs = await Promise.all(refs.map((ref) => create(ref, shell('cat name.txt'))));
  const reports = await Promise.all(runs.map((run) => run.drive()));
  const names = reports.map(({ steps, error }) => error ?? steps.s0.output.stdout.trim());
  expect(names).toEqual(['main', 'main', 'pull 1', 'pull 1', 'pull 2', 'pull 2']);
  expect(reports[2].workspace).toMatchObject({ commit: there('rev-parse refs/pull/1/head'), state: 'removed' });

  const refusals = await Promise.all(
    ['--upload-pack=x', 'main:refs/heads/x', '', null, 'nowhere'].map(async (ref) =>
      (await create(ref, shell('true'))).drive(),
    ),
  );
  expect(refusals.map(({ error }) => error.type)).toEqual([
    ...Array(4).fill('git.unknown_revision'),
    'git.remote_ref_missing',
  ]);
  expect([checkout(), readdirSync(home), git('worktree list').split('\n').length]).toEqual([before, [], 1]);
});

it('finds its files again at a resume, and loses no work when it is removed', async () => {
  const { create, git, home, dir } = repository();
  const commit = `echo done > kept.txt; git add kept.txt; git ${AS_ADA.join(' ')} commit -qm mine`;
  const run = await create(
    'main',
    shell(
      `${commit}; echo 草稿 > draft.txt; echo key > .env; rm name.txt`,
      `test -e '${dir}/go'; ls; git log -1 --format=%s`,
    ),
  );
  const failed = await run.drive();
  expect(failed).toMatchObject({ status: 'failed', workspace: { state: 'kept', commit: git('rev-parse main') } });

  // The branch moves on, and newer workspaces push this one off the disk.
  git('commit -m later');
  for (let n = 0; n < KEPT_WORKSPACES; n++) writeFiles(home, { [`newer${n}.kept`]: '' });
  await (await create('main', shell('false'))).drive();
  expect([existsSync(join(home, run.id)), readdirSync(home).filter((name) => name.endsWith('.kept')).length]).toEqual([
    false,
    KEPT_WORKSPACES,
  ]);

  writeFiles(dir, { go: '' });
  const { steps, workspace } = await run.resume();
  expect(steps.s1.output.stdout).toBe('draft.txt\nkept.txt\nmine\n');
  expect(workspace).toEqual({ ...failed.workspace, state: 'saved' });
  expect(git(`ls-tree -r --name-only ${savedRefOf(run.id)}`)).toBe('README.md\napp/draft.txt\napp/kept.txt');
  expect([git(`log --format=%s ${savedRefOf(run.id)}^`), existsSync(join(home, run.id))]).toEqual([
    'mine\nfirst',
    false,
  ]);

  const nested = await (await create('main', shell('git init -q inner; touch inner/work'))).drive();
  expect(nested).toMatchObject({
    status: 'succeeded',
    workspace: { state: 'kept', reason: 'app/inner/ is a repository of its own.' },
  });
  for (let n = 0; n < KEPT_WORKSPACES; n++) writeFiles(home, { [`newest${n}.kept`]: '' });
  await (await create('main', shell('false'))).drive();
  expect(existsSync(join(nested.workspace.folder, 'inner/work'))).toBe(true);
});

it('goes on in the same tree after a takeover, and says so when the tree is gone', async () => {
  const { create, home } = repository();
  const steps = `workflow:
  - { step: write, agent: shell, inputs: { command: echo first > note }, check: { file: note } }
  - { step: gate, agent: approval, depends_on: [write], inputs: { title: Go } }
  - { step: look, agent: shell, depends_on: [gate], inputs: { command: ls } }`;
  const [run, robbed] = [await create('main', steps), await create('main', steps)];
  await Promise.all([run.drive(), robbed.drive()]);
  rmSync(join(home, robbed.id), { recursive: true });
  expect((await run.decide('gate', 'approve')).steps.look.output.stdout).toBe('name.txt\nnote\n');
  expect((await robbed.decide('gate', 'approve')).error.message).toContain('is gone, with what earlier steps wrote');
  await robbed.resume('write');
  expect((await robbed.decide('gate', 'approve')).status).toBe('succeeded');
});

it('lets a model read, edit and diff its workspace, and no other part of the data folder', async () => {
  const { create, dir, home } = repository();
  writeFiles(home, { 'other/note': 'private\n' });
  const calls = [
    [read('name.txt'), read(join(home, 'other/note')), read(join(dir, 'app/name.txt'))],
    [edit('name.txt', 'main', 'edited')],
    [bash('git diff; git status --short; echo new > made.txt')],
    [toolUse('Grep', { pattern: 'edited' })],
    [text('Done.')],
  ];
  const server = await startMessagesServer((body) => ({ content: byTurn(calls)(body) }));
  const agent = 'agents: [{ name: fixer, tools: [Read, Edit, Grep, Bash], permissions: { allow: [Bash] } }]';
  const run = await create('main', `${agent}\nworkflow: [{ step: fix, agent: fixer, inputs: { task: Edit. } }]`, {
    env: server.env,
  });
  expect(await run.drive()).toMatchObject({ status: 'succeeded', workspace: { state: 'saved' } });
  const results = resultsOf(server.bodies.at(-1)).map((result) => result.text);
  const [reads, diff] = [results.slice(0, 3), results[4]];
  expect(reads).toEqual([
    expect.stringContaining('main'),
    expect.stringContaining('data folder'),
    expect.stringContaining('may read only'),
  ]);
  expect(diff).toContain('-main\n+edited\n M name.txt');
  expect(results[5]).toContain('name.txt');
  expect(gitAt(dir)(`diff --name-only main ${savedRefOf(run.id)}`)).toBe('app/made.txt\napp/name.txt');
});
