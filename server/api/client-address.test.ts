import { expect, test } from 'vitest';
import { clientAddress, readProxies } from './client-address';

test.each([
  ['192.0.2.1', '198.51.100.1', '', '192.0.2.1'],
  ['192.0.2.1', '198.51.100.1', '127.0.0.1', '192.0.2.1'],
  ['::ffff:127.0.0.1', '203.0.113.9, 198.51.100.1', '127.0.0.1', '198.51.100.1'],
  ['::1', '203.0.113.9, 198.51.100.1, 10.1.2.3', '::1, 10.0.0.0/8', '198.51.100.1'],
  ['127.0.0.1', '203.0.113.9, unknown', '127.0.0.1', '127.0.0.1'],
  ['127.0.0.1', undefined, '127.0.0.1', '127.0.0.1'],
  ['2001:db8:1:2:3:4:5:6', undefined, '', '2001:db8:1:2::'],
])('from %s with X-Forwarded-For "%s" and proxies "%s", the client is %s', (peer, header, proxies, client) => {
  expect(clientAddress(peer, header, readProxies(proxies))).toBe(client);
});

test('a proxy that is no address is refused by name', () => {
  expect(() => readProxies('127.0.0.1, nginx')).toThrow('not "nginx"');
});
