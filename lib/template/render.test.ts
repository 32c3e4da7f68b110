import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Json } from '@/lib/json';
import { evaluateCondition } from './condition';
import { TemplateError } from './error';
import { renderValue } from './render';

const names = {
  inputs: {
    n: 3,
    name: 'Ada',
    list: [1, 2],
    none: null,
    config: 'an input',
    code: '{{ n }}',
    id: '12345678901234567890',
  },
  workflow: {
    'a-b': { status: 'succeeded', output: { rows: [{ ok: true, n: 1 }, { n: 5 }] } },
    汇总: { status: 'skipped' },
  },
  config: { region: 'eu' },
  secrets: { TOKEN: 'hunter2-hunter2' },
};
const render = (template: Json): Json => renderValue(template, { names });

describe('values', () => {
  test.each<[Json, Json]>([
    ['{{ n }}', 3],
    ['{{ inputs.list }}', [1, 2]],
    ['{{ steps.a-b.output.rows[1].n }}', 5],
    [' {{ n }}', ' 3'],
    ['{{ list }} {{ config }}', '[1,2] {"region":"eu"}'],
    ['{{ inputs.config }}', 'an input'],
    ['{{ workflow.汇总.output.x }}', null],
    ['{{ inputs.gone | upcase }}', null],
    ['x{{ inputs.gone | upcase | default: inputs.lost | default: "y" }}', 'xy'],
    ['{{ code }}!', '{{ n }}!'],
    ['{% raw %}{{.State}}{% endraw %}', '{{.State}}'],
    ['{% for x in list %}{{ forloop.index }}:{% echo x %} {% endfor %}', '1:1 2:2 '],
    ['{% capture x %}{{ list }}{% endcapture %}{{ x | size }}', '5'],
    ['{% if inputs.gone %}a{% else %}b{% endif %}', 'b'],
    ['{{ workflow.a-b.output.rows | map: "ok" }}', [true, null]],
    ['{{ workflow.a-b.output.rows | where: "ok" | size }}', 1],
    ['{{ workflow.a-b.output.rows | where: "name", "Ada" }}', []],
    ['{{ workflow.a-b.output.rows | where_exp: "row", "row.n > n" | join: "," }}', '{"n":5}'],
    ['{{ "[[1],[2,[3]]]" | from_json | flatten }}', [1, 2, 3]],
    ['{{ "[12345678901234567890]" | from_json }}', ['12345678901234567890']],
    ['{{ "a\\nb\\n" | lines }}', ['a', 'b']],
    ['{{ config | keys }}', ['region']],
    ['{{ "2027-01-02T23:30:00Z" | date: "%d %H" }}', '02 23'],
    ['{{ inputs.constructor }}', null],
    ['{{ name.__proto__ }}', null],
    ['{{ toString }}', null],
    [`{{ '{"a":1,"a":12345678901234567890}' | from_json }}`, { a: '12345678901234567890' }],
    ['{{ config.size | default: 10 }}', 10],
    ['{{ false | default: true }}', false],
    ['{{ "" | default: "x" }}', 'x'],
    ['{{ list | where: "x" | default: "x" }}', 'x'],
    ['{{ " 12\\n" | plus: "-1.5" }}', 10.5],
    ['{{ "1e3" | times: 2 }}', 2000],
    ['{{ 7 | divided_by: 2, true }}', 3],
    ['{{ 1.26 | round: 1 }}', 1.3],
    ['{{ n | plus: none }}', null],
    ['{{ "1,2" | split: "," | sum }}', 3],
    ['{{ workflow.a-b.output.rows | sum: "n" }}', 6],
    [
      { a: ['{{ n }}', 1], '{{ n }}': '{{ inputs.gone }}' },
      { a: [3, 1], '{{ n }}': null },
    ],
  ])('%j', (template, expected) => expect(render(template)).toEqual(expected));

  test('a key named __proto__ stays a key', () => {
    expect(JSON.stringify(render(JSON.parse('{"__proto__":{"a":"{{ n }}"}}')))).toBe('{"__proto__":{"a":3}}');
  });
});

describe('refusals', () => {
  test.each([
    ['a {{ inputs.gone.x }}', 'inputs.gone is absent'],
    ['a {{ inputs.gone | upcase }}', 'default'],
    ['a {{ none }}', 'none is null'],
    ['a {{ workflow.汇总.output.x }}', 'step "汇总" is skipped'],
    ['{% for x in inputs.gone %}{% endfor %}', 'no value to loop over'],
    ['{% include "package.json" %}', 'no tag "include"'],
    ['{{ n | constructor }}', 'no filter'],
    ['{{ list | where_exp: "x", code }}', 'in quotes'],
    ['{{ id | modulo: 10 }}', '2^53'],
    ['{{ name | plus: 1 }}', 'needs a number'],
    ['{{ 1 | times: "12abc" }}', 'needs a number'],
    ['{{ "" | to_integer }}', 'needs a number'],
    ['{{ list | minus: 1 }}', 'given a list'],
    ['{{ "1,x" | split: "," | sum }}', 'needs a number'],
    ['{{ 12345678901234567890 }}', '2^53'],
    ['{{ n | divided_by: 0 }}', 'division by zero'],
    ['{{ (1..999999999) }}', 'memory limit'],
    ['{{ n, name }}', 'cannot be read'],
  ])('%s', (template, message) => {
    expect(() => render(template)).toThrow(TemplateError);
    expect(() => render(template)).toThrow(message);
  });

  test('a template that takes too long', () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1_000));
    onTestFinished(() => clock.mockRestore());
    expect(() => render('{% for n in (1..100) %}{{ n }}{% endfor %}')).toThrow(/limit/);
  });

  test.each(['{{ secrets.TOKEN | from_json }}', 'a {{ config[secrets.TOKEN] }}'])('%s quotes no value', (template) => {
    expect(() => render(template)).toThrow(expect.objectContaining({ message: expect.not.stringContaining('hunter') }));
  });
});

test('each filter and encoding is reported', () => {
  const calls: unknown[] = [];
  const scope = { names, onFilter: (args: unknown[], result: unknown) => calls.push([args, result]) };
  renderValue('x{{ (secrets.TOKEN | split: "-") | reverse }}', scope);
  const parts = ['hunter2', 'hunter2'];
  expect(calls).toEqual([
    [['hunter2-hunter2', '-'], parts],
    [[parts], parts],
    [[parts], '["hunter2","hunter2"]'],
  ]);
});

describe('conditions', () => {
  test.each([
    ['n > 2', true],
    [' {{ n > 2 and name == "Ada" }}\n', true],
    ['workflow.汇总.output.ok', false],
    ['none >= 0', false],
    ['inputs.gone == nil', true],
    ['(n == 1 and n == 2) or n == 3', true],
    ['n == 3 and (not inputs.gone)', true],
    ['(list | size) == 2', true],
    ['list != empty', true],
    ['name | starts_with: "A"', true],
  ])('%s', (condition, expected) => expect(evaluateCondition(condition, { names })).toBe(expected));

  test.each([
    ['name', 'gives text'],
    ['n == 1 and n == 2 or n == 3', 'brackets'],
    ['{{ n }} == 3', 'wholly in braces'],
    ['n 3', 'operator'],
  ])('%s is refused', (condition, message) => expect(() => evaluateCondition(condition, { names })).toThrow(message));
});
