import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { TemplateError } from '@/lib/template/error';
import { findAgent } from './lookup';

const { set, filter, shell, http } = BUILT_IN_AGENTS;

test.each([
  [set, {}, 'pure'],
  [filter, {}, 'pure'],
  [shell, {}, 'once'],
  [http, {}, 'repeatable'],
  [http, { method: 'put' }, 'repeatable'],
  [http, { method: 'HEAD' }, 'repeatable'],
  [http, { method: 'DELETE' }, 'repeatable'],
  [http, { method: 'POST' }, 'once'],
  [http, { method: 'PATCH' }, 'once'],
  [{ kind: 'program', name: 'set' }, {}, 'once'],
  [{ kind: 'model', name: 'writer' }, {}, 'repeatable'],
])('$name has its safety (%#)', (agent, inputs, safety) => {
  expect(findAgent(agent).safety(inputs)).toBe(safety);
});

test('set and filter answer without waiting', () => {
  expect(findAgent(set).call({ inputs: { a: 1 } }, {})).toEqual({ output: { a: 1 } });
  const inputs = { items: [1, 5, 9], where: 'item > 3' };
  expect(findAgent(filter).call({ inputs }, { holds: (_, { item }) => item > 3 })).toEqual({ output: [5, 9] });
});

test('filter names the item on which its condition fails', () => {
  const holds = (_, { item }) => {
    if (item === 5) throw new TemplateError('No such field.');
    return true;
  };
  const { failure } = findAgent(filter).call({ inputs: { items: [1, 5], where: 'item.a' } }, { holds });
  expect(failure.message).toBe('"where" failed on items[1]: No such field.');
});
