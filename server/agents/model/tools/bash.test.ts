import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findSandbox } from '@/server/platform/sandbox';
import { refusal, workspace } from './testing/workspace';

const hasSandbox = Boolean(await findSandbox());

describe.each(hasSandbox ? ['on', 'off'] : ['off'])('with the sandbox %s', (setting) => {
  const shell = (options) => {
    vi.stubEnv('ROUTINELY_SANDBOX', setting);
    onTestFinished(() => void vi.unstubAllEnvs());
    return workspace({}, options);
  };

  test('Bash is a plain shell with a clean environment', async () => {
    const { dir, use, text } = shell({ callerEnv: { KEY: 'caller' } });
    vi.stubEnv('KEY', 'server');
    expect(await text('Bash', { command: 'false; yes | head -1; echo "$?[$KEY]"; pwd; cat' })).toBe(`y\n0[]\n${dir}`);
    expect(await use('Bash', { command: 'echo 好; echo no >/dev/stderr; exit 3' })).toEqual({
      isError: true,
      text: 'Exit code 3\n好\nno',
      response: { stdout: '好\n', stderr: 'no\n', interrupted: false },
    });
    expect(await use('Bash', { command: 'true', run_in_background: true })).toEqual(refusal('Nothing outlives'));
  });

  test('Bash keeps both ends of a flood, and ends at its time-out or with its call', async () => {
    const { use, text } = shell();
    const flood = await text('Bash', { command: 'seq 1000000' });
    expect(flood).toMatch(/^1\n2\n.*left out.*\n1000000$/s);
    expect(flood.length).toBeLessThan(101_000);
    expect(await use('Bash', { command: 'sleep 300', timeout: 100 })).toMatchObject(refusal('time-out of 100 ms'));
    await expect(shell({ signal: AbortSignal.timeout(100) }).use('Bash', { command: 'sleep 300' })).rejects.toThrow();
  });
});

test.runIf(hasSandbox)('a command that meets the sandbox is told so', async () => {
  expect(await workspace().text('Bash', { command: 'touch routines/x' })).toMatch(/Read-only.*\n.*in a sandbox/);
});
