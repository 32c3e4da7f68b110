import { expect, test } from 'vitest';
import type { Json } from '@/lib/json';
import { checkValue } from './contract';
import { parseInputText } from './input-text';
import type { JsonSchema } from './model';
import { readRunInputs } from './run-inputs';
import { routineOf } from './testing/routines';

const routine = routineOf(`
inputs:
  version: { type: string, pattern: '^(\\d+\\.?)+$' }
  constructor: { type: object, default: {}, properties: { valueOf: { type: integer, default: 3 } } }
  note: { type: string, default: null }
workflow: [{ step: a, agent: set }]`);

test('defaults are filled in', () => {
  const inputs = { version: '1.2', constructor: { valueOf: 3 }, note: null };
  expect(JSON.stringify(readRunInputs(routine, { version: '1.2' }))).toBe(JSON.stringify({ ok: true, inputs }));
});

test.each([
  ['{}', 'version', 'is required'],
  ['{"verison":"1"}', 'verison', 'Did you mean "version"?'],
  ['{"version":"1","__proto__":1}', '__proto__', 'has no input'],
  ['{"version":1}', 'version', 'needs text, but it is an integer'],
  [`{"version":"${'1'.repeat(5000)}x"}`, 'version', 'must match the pattern'],
  ['{"version":"1","constructor":{"a":[1234567890123456789]}}', 'constructor.a[0]', 'Pass it as text'],
  [`{"version":${'['.repeat(70)}${']'.repeat(70)}}`, 'version', '64 levels'],
])('refusal %#', (given, path, message) => {
  const problems = [{ path, message: expect.stringContaining(message) }];
  expect(readRunInputs(routine, JSON.parse(given))).toEqual({ ok: false, problems });
});

test('a remote $ref is a problem, not a request', () => {
  expect(checkValue({ $ref: 'https://example.com/s.json' }, 1)).toMatchObject({ ok: false });
});

// Ajv compiles a schema into a function, so this holds it to its quoting.
test.each(['"', "'", '`', '\\"', '*/', '\n', '\u2028'])('text in a schema is never run, after %j', (opening) => {
  const text = `${opening}+(globalThis.escaped=1)+\${globalThis.escaped=1}${opening}`;
  const named = {
    title: text,
    $comment: text,
    required: [text],
    properties: { [text]: { enum: [text], const: text } },
  };
  expect([text, 'other'].map((value) => checkValue(named, { [text]: value }).ok)).toEqual([true, false]);
  for (const keyword of ['$id', '$ref', 'type', 'format', 'pattern', 'minimum', 'maxLength', 'multipleOf']) {
    for (const value of [1, 'a']) checkValue({ [keyword]: text, minItems: 0 }, value);
  }
  expect(globalThis.escaped).toBeUndefined();
});

test('two patterns of one schema stay apart', () => {
  expect(checkValue({ properties: { a: { pattern: '^a' }, b: { pattern: '^b' } } }, { a: 'a', b: 'b' }).ok).toBe(true);
});

test.each<[JsonSchema | undefined, string, Json | undefined]>([
  [{ type: 'string' }, '01234', '01234'],
  [undefined, '1', '1'],
  [{ default: 1 }, '2.5', 2.5],
  [{ enum: [1, 'a'] }, '1', 1],
  [{ type: 'integer' }, ' 12 ', 12],
  [{ type: 'integer' }, '1.5', undefined],
  [{ type: 'integer' }, '', undefined],
  [{ type: 'integer' }, '1234567890123456789', undefined],
  [{ type: 'number' }, '1,5', undefined],
  [{ type: 'boolean' }, 'no', false],
  [{ type: 'array' }, '[1234567890123456789]', ['1234567890123456789']],
  [{ type: 'array' }, 'a,b', undefined],
])('%j reads %j', (schema, text, value) => {
  expect(parseInputText(schema, text)).toMatchObject(value === undefined ? { ok: false } : { ok: true, value });
});
