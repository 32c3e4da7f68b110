import { expect, test } from 'vitest';
import { pngOf } from '../documents/testing/samples';
import { faultOf } from './request-rules';
import { TokenMeter } from './token-meter';

const user = { role: 'user', content: 'Hi' };
const valid = { model: 'claude-sonnet-5-6', max_tokens: 10, messages: [user] };
const after = (...content) => ({ messages: [user, { role: 'assistant', content }, user] });
const call = { type: 'tool_use', id: 'toolu_1', name: 'a', input: {} };
const result = { type: 'tool_result', tool_use_id: 'toolu_1', content: 'Done' };
const answered = (...content) => ({
  messages: [user, { role: 'assistant', content: [call] }, { role: 'user', content }],
});
const CACHED = { type: 'ephemeral' };
const taking = (properties) => ({ tools: [{ name: 'a', input_schema: { type: 'object', properties } }] });
const image = (width, media_type = 'image/png') => ({
  type: 'image',
  source: { type: 'base64', media_type, data: pngOf(width, 1).toString('base64') },
});

test('a plain request is accepted', () => {
  expect(faultOf(valid, [])).toBeUndefined();
});

test.each([
  [{ temperature: 0 }, 'temperature'],
  [{ tool_choice: { type: 'any' } }, 'forced'],
  [{ thinking: { type: 'disabled' } }, 'thinking.type'],
  [{ system: 'a\ud800' }, 'surrogate'],
  [{ messages: [user, { role: 'assistant', content: '{' }] }, 'prefill'],
  [{ tools: [{ name: 'a', input_schema: { type: 'array' } }] }, 'object'],
  [{ tools: [{ name: 'a', input_schema: { type: 'object', properties: { a: { $ref: '#/$defs/a' } } } }] }, 'resolve'],
  [after({ type: 'text', text: ' ' }), 'blank'],
  [after(call), 'no tool_result'],
  [
    { cache_control: CACHED, system: Array(4).fill({ type: 'text', text: 'a', cache_control: CACHED }) },
    'maximum of 4',
  ],
  [answered({ type: 'text', text: 'First this.' }, result), 'no tool_result'],
  [answered(result, result), 'several results'],
  [answered(result, { ...result, tool_use_id: 'toolu_2' }), 'unexpected toolu_2'],
  [answered({ ...result, content: '', is_error: true }), 'cannot be empty'],
  [after({ type: 'thinking', thinking: 'Hm', signature: 'x' }), 'final block'],
  [
    after({ type: 'thinking', thinking: 'Hm', signature: 'x' }, { type: 'text', text: 'So.' }),
    'different conversation',
  ],
  [taking({ 名字: {} }), 'Property keys'],
  [taking({ pair: { items: [{}, {}] } }), 'draft 2020-12'],
  [answered({ ...result, content: [image(1)], is_error: true }), 'must be type `text`'],
  [answered({ ...result, content: [image(1, 'image/jpeg')] }), 'media type'],
  [answered({ ...result, content: Array(21).fill(image(2_001)) }), '2000 pixels'],
  [answered({ ...result, content: Array(101).fill(image(1)) }), 'Too much media'],
])('request %# is refused', (change, fault) => {
  expect(faultOf({ ...valid, ...change }, [])).toContain(fault);
});

test('a call that comes back without its thinking is refused', () => {
  const replies = [{ content: [{ type: 'redacted_thinking', data: 'opaque' }, call] }];
  expect(faultOf({ ...valid, ...answered(result) }, replies)).toContain('passed back');
});

test('only a marked prefix that is long enough and unchanged is read from the cache', () => {
  const meter = new TokenMeter();
  const first = { ...valid, system: 'a'.repeat(8_000), cache_control: CACHED };
  const next = { ...first, ...answered(result) };
  const { cache_creation_input_tokens: written } = meter.charge(first);
  expect(written).toBe(meter.count(first));
  expect(meter.charge(next)).toMatchObject({ cache_read_input_tokens: written, input_tokens: 0 });
  for (const change of [
    { cache_control: undefined },
    { system: 'b'.repeat(8_000) },
    { system: 'a' },
    { system: 'a' },
  ]) {
    expect(meter.charge({ ...next, ...change }).cache_read_input_tokens).toBe(0);
  }
});
