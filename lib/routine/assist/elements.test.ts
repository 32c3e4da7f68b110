import { expect, test } from 'vitest';
import { complete } from './complete';
import { hover } from './hover';
import { ROUTINE, sourceAt } from './testing/source';

const inStep = (keys: string) => sourceAt(ROUTINE + keys.replace(/^/gm, '    '));

test.each([
  ['agent: set\nfor_each: [{ a: 1 }, { b: x }]\ninputs:\n  x: "{{ item.‸ }}"', 'a b'],
  ['agent: set\nrepeat:\n  ‸', 'until max'],
  ['agent: triage\nrepeat:\n  max: 2\n  until: output.la‸', 'label'],
  ['agent: triage\nrepeat: { until: true, max: 2 }\ninputs:\n  text: "{{ previous.la‸ }}"', 'label'],
])('completes %j', (keys, labels) => {
  expect(complete(...inStep(keys)).map(({ label }) => label)).toEqual(expect.arrayContaining(labels.split(' ')));
});

test.each([
  [
    'agent: set\nfor_each: [x, y]\nif: it‸em == "x"',
    'item | string | The element that this call is for. | One of: x, y.',
  ],
  [
    'agent: set\nfor_each: [1]\ninputs:\n  a: "{{ ind‸ex }}"',
    "index | integer | The element's place in the list, from 0.",
  ],
])('hover on %j', (keys, told) => {
  const { title, detail, paragraphs = [] } = hover(...inStep(keys)) ?? {};
  expect([title, detail, ...paragraphs].filter(Boolean).join(' | ')).toBe(told);
});
