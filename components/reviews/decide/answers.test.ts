import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { questionsFor } from './answers';

const agentOf = ({ name, kind, inputSchema, outputSchema }) => ({
  name,
  kind,
  input_schema: inputSchema,
  output_schema: outputSchema,
});
const http = agentOf(BUILT_IN_AGENTS.http);

function answer(action, stepCase, typed = {}) {
  const { read, texts } = questionsFor(action, stepCase);
  const { decision, problems } = read(new Map([...texts, ...Object.entries(typed)]));
  return problems.size > 0 ? Object.fromEntries(problems) : decision;
}

test('an edit changes only the fields that were touched', () => {
  const inputs = { url: 'https://a.example', body: '123', headers: { a: '«secret:A»' }, query: { n: 1 }, other: null };
  const edit = (typed) => answer('edit', { agent: http, inputs }, typed);
  expect(edit({})).toEqual({ action: 'edit', inputs });
  expect(edit({ query: '', body: '124', timeout_seconds: '5' }).inputs).toEqual({
    ...inputs,
    query: undefined,
    body: '124',
    timeout_seconds: 5,
  });
  expect(edit({ query: '{"n":' })).toEqual({ query: expect.stringContaining('an object') });
});

test("a built-in's output starts as that of a call which went well", () => {
  expect(answer('supply', { agent: agentOf(BUILT_IN_AGENTS.shell) }, { stdout: '7' }).output).toEqual({
    exit_code: 0,
    stdout: '7',
    stderr: '',
  });
  expect(answer('supply', { agent: http }, { body: '{"id": 7}' }).output).toEqual({
    status: 200,
    headers: {},
    body: { id: 7 },
  });
});

test('an output with no contract is one field, of JSON or text', () => {
  const agent = { name: 'tool', kind: 'program', output_schema: null };
  expect(answer('supply', { agent }, { output: '[1]' }).output).toEqual([1]);
  expect(answer('supply', { agent }, { output: '好' }).output).toBe('好');
  expect(questionsFor('supply', { agent }).place({ path: 'a.b', message: '' }).path).toBe('output');
});

test("an approval's form needs its required fields, and leaves out the empty ones", () => {
  const form = {
    type: 'object',
    required: ['size'],
    properties: { size: { type: 'integer' }, note: { type: 'string' } },
  };
  expect(answer('approve', { approval: { form } })).toEqual({ size: 'This input is required.' });
  expect(answer('approve', { approval: { form } }, { size: '3' })).toEqual({ action: 'approve', values: { size: 3 } });
});

test("a later approver's form starts from the values of the earlier ones, and gives them back untouched", () => {
  const form = { type: 'object', properties: { region: { type: 'string', default: 'eu' }, note: { type: 'string' } } };
  const proposed = { region: 'us', note: '', extra: 1 };
  const { texts, read } = questionsFor('approve', { approval: { form } }, proposed);
  expect(texts.get('region')).toBe('us');
  expect(read(texts).decision.values).toEqual(proposed);
  expect(read(new Map(texts).set('region', 'ap')).decision.values).toEqual({ region: 'ap' });
});
