import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../http/testing/loopback';
import { PACKAGE_DIR } from '../package';
import { findSandbox, probeSandbox } from '.';

const sandbox = await findSandbox();
/** Outside /tmp, which the sandbox replaces whole. */
const ELSEWHERE = join(PACKAGE_DIR, 'node_modules', '.cache');

/** `setUp` is a script. Paths in a policy start from the new folder. */
function project(setUp = '', parent = '/tmp') {
  mkdirSync(parent, { recursive: true });
  const dir = mkdtempSync(join(parent, 'routinely-sandbox-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  execFileSync('bash', ['-c', setUp], { cwd: dir });
  const full = (paths) => paths.map((path) => join(dir, path));
  const policyOf = ({ writable = ['.'], readOnly = [], hidden = [], unhidden = [], network = false } = {}) => ({
    writable: full(writable),
    readOnly: full(readOnly),
    hidden: full(hidden),
    unhidden: full(unhidden),
    network,
  });
  const run = async (script, policy) => {
    let text = '';
    const onOutput = (stream, piece) => {
      if (stream === 'stdout' || piece.startsWith('bwrap')) text += piece;
    };
    const request = { command: { script }, cwd: dir, signal: new AbortController().signal, onOutput };
    return { ...(await sandbox.run(request, policyOf(policy))), text };
  };
  /** Those of `commands` that succeed. */
  const passing = async (commands, policy) => {
    const script = commands.map((command, index) => `if (${command}) >/dev/null; then echo ${index}; fi`).join('\n');
    const { text, exitCode } = await run(script, policy);
    expect(exitCode, text).toBe(0);
    return commands.filter((_, index) => text.split('\n').includes(String(index)));
  };
  return { dir, run, passing, policyOf };
}

test('ROUTINELY_SANDBOX=off says that there is none', async () => {
  vi.stubEnv('ROUTINELY_SANDBOX', 'off');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await probeSandbox()).toEqual({ fault: 'ROUTINELY_SANDBOX is "off".' });
});

describe.runIf(sandbox)('bubblewrap', () => {
  test('shows one part of a hidden folder, and no more', async () => {
    const { passing } = project(
      'mkdir -p data/own/app data/other; echo a | tee data/own/{a,.env} data/other/a',
      ELSEWHERE,
    );
    const policy = { writable: ['data/own/app'], hidden: ['data', 'data/own/.env'], unhidden: ['data/own'] };
    const allowed = ['test -s data/own/a', 'touch data/own/app/b'];
    const refused = ['test -e data/other', 'test -s data/own/.env', 'touch data/own/b'];
    expect(await passing([...allowed, ...refused], policy)).toEqual(allowed);
  });

  test.each(['/tmp', ELSEWHERE])('a project under %s is writable but for what the policy protects', async (parent) => {
    const { dir, passing } = project(
      'mkdir -p data .git config/hooks; echo key | tee data/key .env config/hooks/a rules; ln -s .env alias; touch file',
      parent,
    );
    const outside = project('', parent).dir;
    const policy = {
      hidden: ['data', '.env', 'data/key', 'no-data'],
      readOnly: ['.git', 'config/hooks', 'rules', 'routines', '.claude/settings.json', '.claude/agents', 'file/below'],
    };
    const allowed = [
      'echo a > new',
      'mkdir -p src/a',
      'touch config/b',
      'cat rules',
      'test -f .env',
      'mktemp',
      'node -e 1',
      'npm -v',
    ];
    const refused = [
      ...[
        'grep key .env',
        'grep key alias',
        'echo > .env',
        'cat data/key',
        'touch data/a',
        'rm .env',
        'mkdir -p no-data/a',
        `touch ${outside}/a`,
      ],
      ...['touch .git/a', 'echo > rules', 'rm rules', 'ln rules twin', 'mv .git moved', 'mv config moved', 'rm file'],
      ...['mkdir -p routines/a', 'rmdir routines', 'mkdir -p .claude && touch .claude/settings.json', 'umount data'],
    ];
    expect(await passing([...allowed, ...refused], policy)).toEqual(allowed);
    expect(readdirSync(dir).join(' ')).toBe('.env .git alias config data file new rules src');
  });

  test('only the writable folders are, even inside a hidden one or before they exist', async () => {
    const { dir, passing } = project('mkdir -p data/work; touch data/key readme');
    const allowed = ['cat readme', 'touch out/a', 'touch data/work/a', 'echo a > notes.md'];
    const policy = { writable: ['out', 'data/work', 'notes.md', 'unused', 'unused.md'], hidden: ['data'] };
    expect(await passing([...allowed, 'touch a', 'cat data/key'], policy)).toEqual(allowed);
    expect(readdirSync(dir)).toEqual(['data', 'notes.md', 'out', 'readme']);
  });

  test('a command sees no process, socket or port of the host, and has a loopback of its own', async () => {
    const { passing } = project();
    const socket = join(project('', ELSEWHERE).dir, 's');
    const server = createServer((client) => client.end());
    await once(server.listen(socket), 'listening');
    onTestFinished(() => void server.close());
    const { port } = await serve((_, response) => response.end());
    const hostPort = `exec 5<>/dev/tcp/127.0.0.1/${port}`;
    const hostSocket = `node -e 'net.connect("${socket}", process.exit)'`;
    const ownPort = `node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => net.connect(s.address().port, "127.0.0.1", process.exit))'`;
    const others = [`test -e /proc/${process.pid}`, 'grep -q VITEST /proc/*/environ', 'find /run -type s | grep .'];
    expect(await passing([hostPort, hostSocket, ownPort, ...others])).toEqual([ownPort]);
    expect(await passing([hostPort, hostSocket], { network: true })).toEqual([hostPort]);
  });

  test('a missing path stays protected when another command that relied on it ends', async () => {
    const { dir, run } = project();
    const policy = { readOnly: ['routines'] };
    const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.01; done`;
    const first = run(waitFor('started'), policy);
    const second = run(`touch started; ${waitFor('go')}; mkdir -p routines/a`, policy);
    await first;
    writeFileSync(join(dir, 'go'), '');
    expect((await second).exitCode).toBe(1);
    expect(readdirSync(dir)).toEqual(['go', 'started']);
  });

  test('a protected link is put back, and what it leads to cannot be written', async () => {
    const { dir, run } = project('echo rules > AGENTS.md; ln -s AGENTS.md CLAUDE.md');
    const { restored } = await run('echo a > CLAUDE.md || rm CLAUDE.md; echo b > CLAUDE.md', {
      readOnly: ['CLAUDE.md'],
    });
    expect(restored).toEqual([join(dir, 'CLAUDE.md')]);
    expect(readlinkSync(join(dir, 'CLAUDE.md'))).toBe('AGENTS.md');
    expect(readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toBe('rules\n');
  });

  test('a command dies with its worker, daemons included, and the next one clears up', async () => {
    const { dir, run, policyOf } = project();
    const policy = { readOnly: ['routines'] };
    const script = `cd ${dir}; setsid flock lock sh -c 'echo ready; sleep 300' & sleep 300`;
    const file = join(import.meta.dirname, 'testing', 'parent.ts');
    const parent = spawn(process.execPath, ['--import', 'tsx', file, script, JSON.stringify(policyOf(policy))]);
    expect(String(await once(parent.stdout, 'data'))).toBe('ready\n');
    parent.kill('SIGKILL');
    await once(parent, 'exit');
    expect(existsSync(join(dir, 'routines'))).toBe(true);
    expect((await run('flock -w 20 lock true', policy)).exitCode).toBe(0);
    expect(readdirSync(dir)).toEqual(['lock']);
  });
});
