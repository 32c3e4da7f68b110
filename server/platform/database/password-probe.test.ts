import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { asksNoPassword } from './password-probe';

const authentication = (method) => Buffer.from([0x52, 0, 0, 0, 8, 0, 0, 0, method]);
const WELCOME = Buffer.concat([authentication(0), Buffer.from([0x5a, 0, 0, 0, 5, 0x49])]);
const HANG_UP = null;

function refusal(code) {
  const fields = Buffer.from(`SFATAL\0C${code}\0MNo.\0\0`);
  return Buffer.concat([Buffer.from([0x45, 0, 0, 0, fields.length + 4]), fields]);
}

/** Each connection gets the next answer. */
async function serverWith(answers) {
  const seen = { url: '', heard: '' };
  const server = createServer((socket) => {
    const answer = answers.shift();
    socket.once('data', () => (answer ? socket.write(answer) : socket.destroy()));
    socket.on('data', (bytes) => {
      seen.heard += bytes;
    });
    socket.on('error', () => {});
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(seen, { url: `postgres://ada:PRIVATE@127.0.0.1:${server.address().port}/db` });
}

it.each([
  ['lets anyone in', true, [WELCOME]],
  ['wants a password', false, [authentication(3)]],
  ['has no entry for a stranger', false, [refusal('28000')]],
  ['hangs up on a stranger only', false, [HANG_UP, WELCOME]],
])('a server that %s is open (%s), and is sent no password', async (_, isOpen, answers) => {
  vi.stubEnv('PGPASSWORD', 'PRIVATE');
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = await serverWith(answers);
  expect(await asksNoPassword(server.url)).toBe(isOpen);
  expect(server.heard).toContain('ada');
  expect(server.heard).not.toContain('PRIVATE');
});

it.each([
  ['crowded', 'busy', [refusal('53300'), WELCOME]],
  ['starting', 'lost', [refusal('57P03'), refusal('57P03')]],
  ['away', 'lost', [HANG_UP, HANG_UP]],
])('a server that is %s is not taken for one that asks', async (_, reason, answers) => {
  await expect(asksNoPassword((await serverWith(answers)).url)).rejects.toMatchObject({ reason });
});
