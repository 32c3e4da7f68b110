import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { temporaryFolder } from '@/server/platform/process/testing/processes';
import { callAgent } from './testing/call';

function callScript(script, definition = {}, mode = 0o755) {
  const workDir = temporaryFolder();
  writeFileSync(`${workDir}/agent.sh`, `#!/bin/sh\n${script}`, { mode });
  const agent = { kind: 'program', name: 'mine', command: ['./agent.sh'], env: {}, ...definition };
  return callAgent(agent, { text: '中\0' }, { workDir });
}

test('JSON goes in and out, and only stderr is the log', async () => {
  const { output, logs } = await callScript('echo $NOTE >&2; cat /dev/stdin', { env: { NOTE: 'working' } });
  expect(output).toEqual({ text: '中\0' });
  expect(logs).toMatchObject({ stdout: '', stderr: 'working\n' });
});

test('a failed program keeps its JSON', async () => {
  const { failure, output } = await callScript(`echo '{"code":999}'; echo limited >&2; exit 2`);
  expect(failure).toMatchObject({ exitCode: 2, message: '"mine" exited with code 2: limited' });
  expect(output).toEqual({ code: 999 });
});

test("npm's notices are not taken for the reason of a failure", async () => {
  const { failure } = await callScript(`echo '# fail 1'; echo 'npm notice New version' >&2; exit 1`);
  expect(failure.message).toBe('"mine" exited with code 1: # fail 1');
});

test('a log line on stdout is explained', async () => {
  const { failure } = await callScript('echo Starting; echo {}');
  expect(failure).toMatchObject({ type: 'parse.json', message: expect.stringContaining('log on stderr') });
});

test('silence is nil only where there is no contract', async () => {
  expect((await callScript('')).output).toBeNull();
  expect((await callScript('', { outputSchema: { type: 'object' } })).failure.type).toBe('parse.json');
});

test('a program that cannot start says why', async () => {
  expect((await callScript('', { command: ['./other'] })).failure.type).toBe('process.not_found');
  expect((await callScript('', {}, 0o644)).failure.message).toContain('chmod +x');
});
