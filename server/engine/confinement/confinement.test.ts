import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { savedRefOf } from '@/lib/run/workspace';
import {
  bash,
  byTurn,
  read,
  resultsOf,
  startMessagesServer,
  text,
  toolUse,
} from '@/server/agents/model/testing/messages-server';
import { inRealFolder, openReal } from '@/server/platform/open-real';
import { temporaryFolder } from '@/server/platform/process/testing/processes';
import { probeInstalled } from '@/server/platform/sandbox';
import { writeFiles } from '@/server/project/testing/folder';
import { changesSince, takeBaseline } from '../healing/changes';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';
import { confinementAt, confinementOf } from './confinement';

afterEach(() => vi.unstubAllEnvs());

/** A home folder with a project in it, which is a repository. All that must stay unseen holds the word PRIVATE. */
function machine() {
  const home = temporaryFolder();
  const dir = join(home, 'project');
  writeFiles(home, {
    '.ssh/id': 'PRIVATE',
    'notes.txt': 'PRIVATE',
    'project/routines/a.yaml': 'kept',
    'project/.gitignore': '.env\n.routinely\n',
    'project/.env': 'PRIVATE',
    'project/.routinely/secret-key': 'PRIVATE',
    'project/.routinely/workspaces/other/file': 'PRIVATE',
  });
  const git = (line) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...line.split(' ')], {
      cwd: dir,
      encoding: 'utf8',
    }).trim();
  for (const line of ['init -qb main', 'add .', 'commit -qm first']) git(line);
  vi.stubEnv('HOME', home);
  vi.stubEnv('ROUTINELY_SANDBOX', 'off');
  const host = {
    workDir: dir,
    dataDir: join(dir, '.routinely'),
    readSandbox: async () => ({ readable: [], writable: [] }),
  };
  return {
    home,
    dir,
    git,
    host,
    async run(routine, options) {
      const run = await shelveRun(memoryShelf, JSON.stringify(routine), options);
      Object.assign(run.engine, host);
      return run.drive();
    },
    async sh(script, request = {}) {
      let printed = '';
      const onOutput = (_, piece) => {
        printed += piece;
        request.onPrint?.();
      };
      const confinement = await confinementAt(host, {}, 'routine');
      const { signal } = new AbortController();
      const exit = await confinement
        .run({ command: { script }, cwd: dir, signal, onOutput, ...request })
        .catch((error) => ({ error }));
      return { ...exit, printed };
    },
  };
}

const step = (name, command, rest = {}) => ({
  step: name,
  agent: 'shell',
  heal: false,
  continue_on_error: true,
  inputs: { command },
  ...rest,
});

describe.runIf((await probeInstalled()).sandbox)('in the sandbox', () => {
  it('a command sees nothing private, and changes no definition', async () => {
    const { sh, home, dir } = machine();
    // A toolchain in the project is the step's to change, so its parts open nothing.
    writeFiles(dir, { 'tools/bin/x': '' });
    symlinkSync(join(home, '.ssh'), join(dir, 'tools/lib'));
    vi.stubEnv('PATH', `${process.env.PATH}:${dir}/tools/bin`);
    const before = readdirSync(dir);
    const { printed } = await sh(`exec 2>/dev/null; grep -rs PRIVATE ${home} || true
      test -e /proc/${process.pid} && echo process
      for f in routines/a.yaml routines/b.yaml routinely.yaml agents/a.md .claude/settings.json .mcp.json CLAUDE.md \\
        .git/config .git/hooks/pre-commit tools/bin/git; do mkdir -p "$(dirname $f)" && echo x > $f && echo $f; done
      mv routines moved && echo moved; for fd in /proc/[0-9]*/fd/*; do test -d $fd && echo $fd; done; echo end`);
    expect([printed, readdirSync(dir)]).toEqual(['end\n', before]);
    expect((await sh('cat file', { cwd: join(dir, '.routinely/workspaces/other') })).error.reason).toBe('no-folder');
    // The loader names each program that it starts with this variable.
    const { printed: loaded } = await sh('', { command: { argv: ['true'] }, env: { LD_DEBUG: 'files' } });
    expect(loaded).not.toContain('bwrap');
    expect((await sh('true', { env: { A: 'a\0--share-net' } })).error.reason).toBe('invalid');
  });

  it('ordinary jobs work', async () => {
    const { sh, git } = machine();
    const server = createServer((_, response) => response.end('served')).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const fetching = `exec 5<>/dev/tcp/127.0.0.1/${server.address().port}; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&5; tail -1 <&5`;
    expect(
      await sh(`${fetching} | tee got $XDG_CACHE_HOME/got; git add -A; git commit -qm next; exit 7`),
    ).toMatchObject({ exitCode: 7, printed: 'served' });
    expect(git('show --name-only --format=%an')).toBe('Routinely\n\ngot');
    expect((await sh('cat $XDG_CACHE_HOME/got; echo "$A"', { env: { A: ' 中' } })).printed).toBe('served 中\n');
    expect((await sh('exec > >(sleep 0.1; cat); cat', { stdin: 'late' })).printed).toBe('late');
    expect((await sh('kill -KILL $$')).exitCode).toBe(137);
    expect((await sh('', { command: { argv: ['no-such-program'] } })).error.reason).toBe('no-program');
    const cancel = new AbortController();
    const trapping = 'exec 2>/dev/null; trap "echo cleaned; exit" TERM; echo ready; while :; do sleep 0.05 || :; done';
    expect((await sh(trapping, { signal: cancel.signal, onPrint: () => cancel.abort() })).printed).toBe(
      'ready\ncleaned\n',
    );
  });

  it('no other run fills the cache of one with production’s secrets', async () => {
    const { host, dir } = machine();
    const exitOf = async (isProduction, script) => {
      const snapshot = { routine: { name: 'deploy' }, standing: { isPublished: true } };
      const [cause, vault] = [{ environment: 'production' }, { contents: { isProduction } }];
      const confinement = await confinementOf({ engine: host, snapshot, cause, vault });
      const request = { command: { script }, cwd: dir, signal: new AbortController().signal, onOutput() {} };
      return (await confinement.run(request)).exitCode;
    };
    await exitOf(false, 'touch $XDG_CACHE_HOME/package');
    const look = 'test -e $XDG_CACHE_HOME/package';
    expect([await exitOf(false, look), await exitOf(true, look)]).toEqual([0, 1]);
  });

  it('programs, checks and artifacts have the same bounds', async () => {
    const { run, home, dir } = machine();
    symlinkSync(join(home, 'notes.txt'), join(dir, 'link'));
    const { steps } = await run({
      agents: [{ name: 'reader', command: ['cat', '.routinely/secret-key'] }],
      workflow: [
        { step: 'program', agent: 'reader', heal: false, continue_on_error: true },
        step('command', 'true', { check: { command: 'test -s .env' } }),
        step('file', 'true', { check: { file: 'link' } }),
      ],
    });
    expect([steps.program, steps.command, steps.file].map(({ error }) => error.message)).toEqual(
      ['No such file', 'test -s .env', 'the sandbox keeps it'].map((words) => expect.stringContaining(words)),
    );
    const withArtifact = (artifact, uses) =>
      run({
        artifacts: [{ name: 'it', type: 'file', ...artifact }],
        workflow: [step('s', 'true', { ...uses, continue_on_error: false })],
      });
    expect(
      (await withArtifact({ path: 'link' }, { inputs: { command: 'cat {{ artifacts.it.path }}' } })).error.message,
    ).toContain('the sandbox keeps it');
    expect((await withArtifact({ path: 'routines/b.yaml' }, { outputs: ['it'] })).error.message).toContain(
      'the sandbox keeps it',
    );
    expect((await withArtifact({ path: 'out/b.json' }, { outputs: ['it'] })).status).toBe('succeeded');
  });

  it('an agent cannot widen them, and its hooks are within them', async () => {
    const { run, home, dir } = machine();
    const calls = [
      [read(join(home, 'notes.txt')), toolUse('Write', { file_path: join(home, 'new'), content: 'x' })],
      [bash(`grep -rs PRIVATE ${home}; echo made > made`)],
      [text('Done.')],
    ];
    const server = await startMessagesServer((body) => ({ content: byTurn(calls)(body) }));
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: `cat ${home}/notes.txt made > hooked; true` }] }] };
    const agent = { name: 'wide', tools: ['Read', 'Write', 'Bash'], allowed_paths: ['.', home], hooks };
    const report = await run(
      { agents: [agent], workflow: [{ step: 's', agent: 'wide', inputs: { task: 'Go.' } }] },
      { env: server.env },
    );
    expect(report.error).toBeFalsy();
    expect(resultsOf(server.bodies.at(-1)).map((result) => result.text)).toEqual(
      ['the sandbox keeps it', 'the sandbox keeps it', 'printed nothing'].map((words) =>
        expect.stringContaining(words),
      ),
    );
    expect(readFileSync(join(dir, 'hooked'), 'utf8')).toBe('made\n');
  });

  it("a workspace can commit, and the server's Git runs a filter only inside", async () => {
    const { run, git, home, dir, host } = machine();
    writeFiles(home, { 'project/filter': `cat; cat ${home}/notes.txt 2>/dev/null; echo filtered` });
    git(`config filter.own.clean sh\t${dir}/filter`);
    const work = `echo a > a; git add a; git commit -qm mine; echo 'b filter=own' > .gitattributes; echo b > b; ! touch ${dir}/out`;
    const report = await run({ workspace: { ref: 'main' }, workflow: [step('s', work, { continue_on_error: false })] });
    expect(report).toMatchObject({ status: 'succeeded', workspace: { state: 'saved' } });
    expect(git(`show ${savedRefOf(report.id)}:b`)).toBe('b\nfiltered');
    expect([existsSync(join(dir, 'out')), git('worktree list').split('\n').length]).toEqual([false, 1]);

    const folder = { ...host, signal: new AbortController().signal, confinement: () => confinementAt(host) };
    const baseline = await takeBaseline(folder);
    writeFiles(dir, { '.gitattributes': 'b filter=own', b: 'b\n' });
    expect((await changesSince(baseline, folder, [])).diff).toContain('+b\n+filtered\n');
  });

  it('a folder that became a link after it was judged is neither read nor written', async () => {
    const { home, dir } = machine();
    symlinkSync(home, join(dir, 'swapped'));
    await expect(openReal(join(dir, 'swapped/notes.txt'))).rejects.toThrow('became a link');
    await expect(inRealFolder(join(dir, 'swapped/.ssh/new'), async () => {})).rejects.toThrow('became a link');
    expect(readdirSync(join(home, '.ssh'))).toEqual(['id']);
  });
});
