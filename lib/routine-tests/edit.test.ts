import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addToTest, firstTestFor } from './edit';

const standIn = (step) => `steps:\n  ${step}:\n    output:\n      stdout: ok\n`;

test('a first test gives the inputs that have no default', () => {
  const inputs = { count: { type: 'integer', minimum: 2 }, tag: { type: 'string', default: 'a' } };
  expect(parse(firstTestFor({ inputs })).tests).toEqual([
    { name: 'it succeeds', inputs: { count: 2 }, expect: { status: 'succeeded' } },
  ]);
});

test('stand-ins are added to their own test, and every other byte stays', () => {
  const head = '\uFEFFtests:\r\n  - name: other # note\r\n  - name: 测试\r\n';
  const tail = '    expect: { status: succeeded }\r\n';
  const text = addToTest(addToTest(head + tail, '测试', standIn('a')), '测试', standIn('b'));
  expect([text.startsWith(head), text.endsWith(tail), /[^\r]\n/.test(text)]).toEqual([true, true, false]);
  const output = { output: { stdout: 'ok' } };
  expect(parse(text).tests.map(({ steps }) => steps)).toEqual([undefined, { a: output, b: output }]);
});

test.each(['tests: [', 'tests: 1', 'tests: [{ name: other }]'])('nothing is added to %s', (text) => {
  expect(addToTest(text, 'wanted', standIn('a'))).toBeUndefined();
});
