import { expect, it } from 'vitest';
import { gistOf, signatureOf } from './signature';

const exit = (text) => `The command exited with code 1: ${text}`;
const of = (message) => signatureOf({ message });

it.each([
  [exit('ledger 17 is locked since 2027-01-04T10:00:01Z'), exit('ledger 204 is locked since 2027-02-11T09:12:44Z')],
  [exit('step 1\nError: no /tmp/a1/x.json\nbye'), exit('other\r\n\u001b[31mError: no /var/b/y.json\u001b[0m\r\nbye')],
  ['job 3f2a9c1e-0b1d-4c55-9e1a-aa00bb11cc22 died', 'job 00000000-1111-4222-8333-abcdefabcdef died'],
  ['GET https://example.com/a/1?x=2 answered 418.', 'GET https://example.com/b answered 418.'],
  ['错误：订单 12 不存在', '错误：订单 9876 不存在'],
])('is the same for %j and its like', (one, other) => expect(of(one)).toBe(of(other)));

it.each([
  ['GET https://example.com/a answered 418.', 'GET https://example.com/a answered 451.'],
  ['error[E0308]', 'error[E0599]'],
  [exit('ledger is locked'), exit('ledger is missing')],
])('tells %j from %j', (one, other) => expect(of(one)).not.toBe(of(other)));

it('is short, and fit for a database', () => {
  expect(of(`a\0${'😀'.repeat(5_000)}`)).toBe(`a${'😀'.repeat(99)}\ufffd`);
  expect(of('\n')).toBe('(no message)');
});

it('tells the same failing tests from other ones', () => {
  const report = (lines) => gistOf(lines.join('\n'));
  const first = report(['✖ adds (1.52ms)', '✖ divides (3ms)', 'at sum.js:4:9', 'duration_ms 81.2', '# fail 2']);
  expect(report(['✖ divides (0.9ms)', '✖ adds (12ms)\r', 'at sum.js:7:2', 'duration_ms 77', '# fail 2'])).toBe(first);
  expect(report(['✖ adds (1.52ms)', 'at sum.js:4:9', 'duration_ms 81.2', '# fail 1'])).not.toBe(first);
  expect(gistOf('expected 3, got -1')).not.toBe(gistOf('expected 3, got 2'));
});
