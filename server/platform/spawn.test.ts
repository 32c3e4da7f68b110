import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { isRunning } from './process/testing/processes';
import { runProcess } from './spawn';

const isLinux = process.platform === 'linux';

async function run(script, options = {}) {
  const printed = { stdout: '', stderr: '' };
  const onOutput = (stream, text) => {
    printed[stream] += text;
  };
  const { signal } = new AbortController();
  return { ...(await runProcess({ command: { script }, cwd: tmpdir(), signal, onOutput, ...options })), ...printed };
}

afterEach(() => vi.unstubAllEnvs());

test('the environment is clean', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'private');
  vi.stubEnv('LC_TIME', 'C');
  const { stdout } = await run('env', { env: { GIVEN: 'a b' } });
  expect(stdout).not.toContain('private');
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(['GIVEN=a b', 'LC_TIME=C', `PATH=${process.env.PATH}`]));
});

test.each(['HOME', 'LANG', 'https_proxy', 'NO_PROXY', 'SSL_CERT_FILE'])('a command inherits %s', async (name) => {
  vi.stubEnv(name, 'C');
  expect((await run(`printenv ${name}`)).stdout).toBe('C\n');
  vi.unstubAllEnvs();
});

test('a long script runs, with stdin free', async () => {
  expect((await run(`# ${'x'.repeat(300_000)}\ncat\necho end`, { stdin: 'in\n' })).stdout).toBe('in\nend\n');
});

test.runIf(isLinux)('the script is not among the arguments', async () => {
  expect((await run('cat /proc/$$/cmdline # private')).stdout).toMatch(/^bash(?!.*private)/s);
});

test('the standard streams open by name', async () => {
  const result = await run('cat /dev/stdin > /dev/stdout; echo b | tee /dev/stderr', { stdin: 'a\n' });
  expect(result).toMatchObject({ exitCode: 0, stdout: 'a\nb\n', stderr: 'b\n' });
});

test('stdin may be absent or go unread', async () => {
  expect((await run('cat')).exitCode).toBe(0);
  expect((await run('true', { stdin: 'x'.repeat(5_000_000) })).exitCode).toBe(0);
});

test('a character split between writes stays whole, and bad bytes are replaced', async () => {
  const { stdout } = await run(String.raw`printf '\xe4\xb8'; sleep 0.1; printf '\xad\0\xff\\u0000\xe4'`);
  expect(stdout).toBe('中\0\ufffd\\u0000\ufffd');
});

test('a signal shows in the exit code', async () => {
  expect(await run('kill -KILL $$')).toMatchObject({ exitCode: 137, killedBy: 'SIGKILL' });
});

test('a slow reader holds the command back and loses nothing', async () => {
  let received = 0;
  let release = () => {};
  const room = new Promise((resolve) => {
    release = resolve;
  });
  const onOutput = (_, text) => {
    received += text.length;
    return room.then(() => sleep(2));
  };
  const running = run('head -c 3000000 /dev/zero', { onOutput });
  await sleep(300);
  expect(received).toBeLessThan(500_000);
  release();
  await running;
  expect(received).toBe(3_000_000);
});

test.runIf(isLinux)('an abort ends the tree, other groups and those that ignore TERM included', async () => {
  const cancel = new AbortController();
  let pids = [];
  const script = `
    sleep 300 & a=$!
    timeout 300 sleep 300 & b=$!
    setsid sleep 300 & c=$!
    trap '' TERM
    sleep 300 &
    echo $$ $a $b $c $!
    wait`;
  const onOutput = (_, text) => {
    if (!cancel.signal.aborted) pids = text.trim().split(' ').map(Number);
    cancel.abort(new Error('Cancelled'));
  };
  await expect(run(script, { signal: cancel.signal, onOutput })).rejects.toThrow('Cancelled');
  expect(pids).toHaveLength(5);
  expect(pids.filter(isRunning)).toEqual([]);
});

test('an abort lets a trap clean up', async () => {
  const cancel = new AbortController();
  let stdout = '';
  const onOutput = (stream, text) => {
    if (stream === 'stdout') stdout += text;
    cancel.abort();
  };
  const script = 'trap "echo cleaned; exit" TERM; echo ready; while :; do sleep 0.05 || :; done';
  await expect(run(script, { signal: cancel.signal, onOutput })).rejects.toThrow();
  expect(stdout).toBe('ready\ncleaned\n');
});

test.each(['', '>/dev/null 2>&1'])(
  'a background process (%j) neither hangs nor outlives the call',
  async (redirect) => {
    const { stdout, endedLeftovers } = await run(`sleep 300 ${redirect} & echo $!`);
    expect(endedLeftovers).toBe(true);
    expect(isRunning(Number(stdout))).toBe(false);
  },
);

test.runIf(isLinux)('a daemon in its own session lives on, although it holds stdout', async () => {
  const daemon = Number((await run('setsid sleep 300 & echo $!')).stdout);
  onTestFinished(() => process.kill(daemon));
  expect(isRunning(daemon)).toBe(true);
});

test.runIf(isLinux)('the tree dies when its parent is killed with -9', async () => {
  const scripts = ['true', "timeout 300 sleep 300 & a=$!; trap '' TERM; sleep 300 & echo $$ $a $!; wait"];
  const file = `${import.meta.dirname}/process/testing/parent.ts`;
  const parent = spawn(process.execPath, ['--import', 'tsx', file, ...scripts], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const pids = String(await once(parent.stdout, 'data'))
    .trim()
    .split(' ')
    .map(Number);
  expect(pids.filter(isRunning)).toHaveLength(3);
  parent.kill('SIGKILL');
  await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
});

test.runIf(isLinux)('a command dies with a parent that is killed while it starts the command', async () => {
  const file = `${import.meta.dirname}/process/testing/dying-parent.ts`;
  const parent = spawn(process.execPath, ['--import', 'tsx', file], { stdio: ['ignore', 'pipe', 'inherit'] });
  const pid = Number(String(await once(parent.stdout, 'data')));
  expect(pid).toBeGreaterThan(1);
  await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
});

test.runIf(isLinux)('many commands at once keep their output apart and leak no descriptors', async () => {
  const batch = () => Promise.all(Array.from({ length: 48 }, (_, n) => run(`cat; echo ${n}`, { stdin: '#' })));
  expect((await batch()).map(({ stdout }) => stdout)).toEqual(Array.from({ length: 48 }, (_, n) => `#${n}\n`));
  const open = readdirSync('/proc/self/fd').length;
  await batch();
  expect(readdirSync('/proc/self/fd').length).toBeLessThanOrEqual(open);
});

test.each([
  [{ cwd: '/no/such/folder' }, 'no-folder'],
  [{ command: { argv: ['no-such-program'] } }, 'no-program'],
  [{ command: { script: 'echo \0' } }, 'invalid'],
  [{ env: { A: '\0' } }, 'invalid'],
  [{ env: { 'A=B': '' } }, 'invalid'],
])('%j does not start', async (options, reason) => {
  await expect(run('true', options)).rejects.toMatchObject({ reason });
});
