import { expect, test } from 'vitest';
import { check } from '@/lib/routine/testing/routines';
import { fieldChoices } from './field-choices';
import { ANALYSIS, ROUTINE } from './testing/source';

const pathsFor = (step: string | undefined, wanted?) => fieldChoices(ANALYSIS, step, wanted).map(({ path }) => path);

test('only what fits is offered, with its type and description', () => {
  expect(pathsFor('last', { type: 'integer' }).slice(0, 2)).toEqual(['inputs.count', 'workflow.汇总.output.n']);
  expect(pathsFor('last', { type: 'boolean' })).toContain('workflow.sort.output["two words"]');
  expect(pathsFor('last', { enum: ['question'] })).not.toContain('workflow.sort.output.label');
  expect(fieldChoices(ANALYSIS, 'last', { type: 'string' })).toContainEqual({
    path: 'workflow.sort.output.label',
    type: 'string',
    description: 'The kind.',
  });
});

test('steps that it waits for come first, and those that wait for it not at all', () => {
  const stepsFor = (step?: string) => [
    ...new Set(pathsFor(step).flatMap((path) => /^workflow\.([^.]+)/.exec(path)?.[1] ?? [])),
  ];
  expect(stepsFor('last')).toEqual(['sort', '汇总']);
  expect(stepsFor('sort')).toEqual(['汇总']);
  expect(stepsFor(undefined)).toEqual(['汇总', 'sort', 'after', 'last']);
});

test('the checker accepts every choice', () => {
  const inputs = pathsFor('last').map((path, index) => `      n${index}: {{ ${path} }}\n`);
  expect(inputs.length).toBeGreaterThan(20);
  expect(check(`${ROUTINE}    agent: set\n    inputs:\n${inputs.join('')}`).findings).toEqual([]);
});

test('a schema that holds itself comes to an end', () => {
  const { analysis } = check(
    'inputs: { tree: { properties: { next: { $ref: "#" } } } }\nworkflow: [{ step: a, agent: set }]',
  );
  const paths = fieldChoices(analysis, 'a').map(({ path }) => path);
  expect(paths.filter((path) => path.startsWith('inputs')).at(-1)).toBe('inputs.tree.next.next.next');
});

test('a run adds the fields that no contract names', () => {
  const { analysis } = check(
    'workflow: [{ step: get, agent: http, inputs: { url: "https://example.com" } }, { step: use, agent: set }]',
  );
  const seen = { status: 200, headers: { date: 'now' }, body: { orders: [1], page: { next: 'b' } } };
  const offered = (wanted?) =>
    fieldChoices(analysis, 'use', wanted, 'plain', () => seen).flatMap(
      ({ path }) => /^workflow\.get\.output\.(.*)/.exec(path)?.[1] ?? [],
    );
  expect(offered()).toEqual([
    'status',
    'headers',
    'headers.date',
    'body',
    'body.orders',
    'body.page',
    'body.page.next',
  ]);
  expect(offered({ type: 'array' })).toEqual(['body', 'body.orders']);
});

test.each([
  ['where', 'agent: filter, inputs: { items: "{{ workflow.get.output.body.orders }}" }'],
  ['plain', 'agent: set, for_each: "{{ workflow.get.output.body.orders }}"'],
] as const)('a run adds the fields of "item" at the place %j', (place, rest) => {
  const { analysis } = check(
    `workflow: [{ step: get, agent: http, inputs: { url: "https://example.com" } }, { step: use, ${rest} }]`,
  );
  const choices = fieldChoices(analysis, 'use', undefined, place, () => ({ body: { orders: [{ status: 'open' }] } }));
  expect(choices.slice(0, 2).map(({ path }) => path)).toEqual(['item', 'item.status']);
});
