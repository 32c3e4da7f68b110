import { expect, test } from 'vitest';
import { readYaml } from './read-any';

test('gives each document its value and the lines of its keys, with a BOM and CRLF too', () => {
  const text = '\uFEFFbase: &base\r\n  名字: !Ref x\r\nuse: *base\r\n---\r\n200:\r\n  - a\r\n  - b\r\n';
  const { documents, faults } = readYaml(text);
  expect(faults).toEqual([]);
  expect(documents.map(({ value }) => value)).toEqual([
    { base: { 名字: 'x' }, use: { 名字: 'x' } },
    { 200: ['a', 'b'] },
  ]);
  expect(documents[0].lineOf(['use', '名字'])).toBe(2);
  expect(documents[1].lineOf(['200', 1, 'absent'])).toBe(7);
});

test.each([
  ['a: 1\nb: 2\na: 3\n', 3, 'The key "a" is given twice.'],
  ['a: 1\npassword: "hunter2\\q"\n', 2, 'The syntax is not valid here: bad dq escape.'],
  ['a: *hunter2\n', 1, 'An alias has no anchor, lies inside its own, or expands too often.'],
  ['a: &a [*a]\n', 1, 'An alias has no anchor, lies inside its own, or expands too often.'],
])('names the line of a fault and quotes no value: %j', (text, line, message) => {
  expect(readYaml(text).faults).toEqual([{ line, message }]);
});
