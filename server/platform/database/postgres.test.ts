import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { asksNoPassword } from './postgres';

const authentication = (method) => Buffer.from([0x52, 0, 0, 0, 8, 0, 0, 0, method]);
const READY = Buffer.from([0x5a, 0, 0, 0, 5, 0x49]);

it.each([
  [true, Buffer.concat([authentication(0), READY])],
  [false, authentication(3)],
])('tells whether a server asks for no password (%s), and sends it none', async (isOpen, answer) => {
  vi.stubEnv('PGPASSWORD', 'PRIVATE');
  let heard = '';
  const server = createServer((socket) => {
    socket.once('data', () => socket.write(answer));
    socket.on('data', (bytes) => {
      heard += bytes;
    });
    socket.on('error', () => {});
  });
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  expect(await asksNoPassword(`postgres://ada:PRIVATE@127.0.0.1:${server.address().port}/db`)).toBe(isOpen);
  expect(heard).toContain('ada');
  expect(heard).not.toContain('PRIVATE');
});
