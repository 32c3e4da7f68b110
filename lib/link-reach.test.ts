import { expect, test } from 'vitest';
import { warningOfReach } from './link-reach';

test.each(['127.0.0.1:7420', 'localhost', 'app.localhost:80', '[::1]:7420'])('a link to %s has a warning', (host) => {
  expect(warningOfReach(`http://${host}/join#x`)).toContain('ROUTINELY_PUBLIC_URL');
});

test.each(['routinely.example.com', 'localhost.example.com', '10.0.0.5:7420'])('a link to %s has none', (host) => {
  expect(warningOfReach(`https://${host}/join#x`)).toBeUndefined();
});
