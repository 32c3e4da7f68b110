import { describe, expect, test } from 'vitest';
import { applyEdits } from '@/lib/finding';
import { VARIANTS } from '@/lib/routine/testing/routines';
import { FILTERS } from '@/lib/template/filters';
import { complete } from './complete';
import { definition } from './definition';
import { FILTER_NOTES } from './filter-notes';
import { hover } from './hover';
import { ROUTINE, sourceAt } from './testing/source';

const labelsAt = (marked: string): string[] => complete(...sourceAt(marked)).map(({ label }) => label);
const inStep = (keys: string): string => ROUTINE + keys.replace(/^/gm, '    ');

function choose(marked: string, label: string): string {
  const [source, offset] = sourceAt(marked);
  const { range, text } = complete(source, offset).find((completion) => completion.label === label);
  return applyEdits(source.text, [{ ...range, text }]);
}

describe.each(Object.entries(VARIANTS))('%s', (_, vary) => {
  test.each([
    ['agent: ‸', 'notify set filter shell http wait emit approval team triage'],
    ['agent: triage\ninputs:\n  ‸', 'text tone limits delay_seconds jitter timeout_seconds'],
    ['agent: triage\ninputs:\n  text: x\n  jitter: 1\n  t‸\n  limits: {}', 'tone delay_seconds timeout_seconds'],
    ['inputs: { jitter: 1, tone: dry, ‸ }\nagent: triage', 'text limits delay_seconds timeout_seconds'],
    ['agent: triage\ninputs: {\n  limits: { ‸', 'words'],
    ['agent: triage\ninputs:\n  tone: ‸', 'dry true'],
    ['always: ‸', 'true false'],
    ['heal:\n  ‸', 'mode max_attempts allow repair'],
    ['depends_on: ‸', '汇总 sort'],
    ['requires: [sort, ‸', '汇总'],
    ['depends_on:\n- 汇总\n- so‸', 'sort'],
    ['if: workflow.‸', '汇总 sort'],
    ['if: steps.sort.‸', 'output status error'],
    ['if: "workflow.sort.output.label == \'‸"', 'bug feature'],
    ['if: count > 1 and workflow.sort.status != "f‸', 'succeeded failed skipped blocked cancelled'],
    ['if: count > 1 ‸', 'and or contains'],
    ['agent: triage\ncheck:\n  - output.‸', 'label two words rows'],
    ['agent: triage\ncheck: { command: "test {{ output.rows[0].‸ }}" }', 'stars'],
    ['agent: filter\ninputs:\n  items: "{{ workflow.sort.output.rows }}"\n  where: item.‸', 'stars'],
    ['inputs:\n  a: {{ workflow.汇总.output.‸', 'n token'],
    ['inputs:\n  a: "{{ title }} and {{ inputs.‸', 'title count'],
    ['inputs:\n  a: |\n    # one: two\n\n    {% if config.‸', 'base'],
    ['inputs: { a: [{{ title | default: secrets.‸ }}] }', 'TOKEN'],
    ['inputs:\n  a: {{ workflow.sort.output.rows.‸ }}', 'size first last'],
    ['inputs:\n  a: {{ nothing.‸ }}', ''],
    ['inputs:\n  a: {{ title }} inputs.‸', ''],
    ['inputs:\n  a: {{ title | append: "inputs.‸" }}', ''],
    ['description: {{ inputs.‸ }}', ''],
    ['agent: set # ‸', ''],
    ['agent: shell\ninputs:\n  command: |\n    ls\n    ‸', ''],
  ])('%j', (keys, labels) => {
    expect(labelsAt(vary(inStep(keys))).join(' ')).toBe(labels);
  });
});

test('keys are those of the place, in the spelling of the file, without those that are there or refused', () => {
  expect(labelsAt('‸')).toEqual([
    'name',
    'description',
    'inputs',
    'constraints',
    'agents',
    'workflow',
    'outputs',
    'artifacts',
    'schedule',
    'triggers',
    'concurrency',
    'hooks',
    'workspace',
    'environment',
    'runs_on',
  ]);
  expect(labelsAt('workflow:\n  - ‸').slice(0, 5)).toEqual(['step', 'agent', 'description', 'inputs', 'depends_on']);
  expect(labelsAt('steps:\n- name: a\n  ‸\n  agent: set').slice(0, 3)).toEqual(['description', 'inputs', 'requires']);
  expect(labelsAt('workflow:\n  - ‸')).toContain('for_each');
  expect(labelsAt('triggers:\n  - ‸')).toEqual(['webhook', 'event', 'routine', 'if', 'inputs']);
  expect(labelsAt('triggers:\n  - event: a\n    if: trigger.‸')).toContain('body');
  expect(labelsAt('inputs:\n  a:\n    items: { ‸ }').slice(0, 3)).toEqual(['type', 'description', 'default']);
  expect(labelsAt('agents:\n  - output_schema: { properties: { a: { type: ‸')).toContain('integer');
});

test("names are the checker's scope at the place", () => {
  expect(labelsAt(inStep('agent: triage\ncheck:\n  - ‸'))).toEqual(expect.arrayContaining(['output', 'title', 'file']));
  expect(labelsAt(inStep('agent: triage\nif: ‸'))).not.toContain('output');
  expect(labelsAt(`${ROUTINE}outputs:\n  a: {{ workflow.‸ }}`)).toEqual(['汇总', 'sort', 'after', 'last']);
  const inEnv = labelsAt('agents: [{ name: p, command: [p], env: { A: {{ ‸ }} } }]');
  expect(inEnv).toContain('secrets');
  expect(inEnv).not.toContain('workflow');
});

test('a fault elsewhere does not get in the way, even in a file that has never parsed', () => {
  const [source, offset] = sourceAt(
    'a: "open\nb: [1,\n\tc\nworkflow:\n  - agent: http\n    inputs:\n      url: {{ run.‸',
  );
  expect(complete({ ...source, analysis: undefined }, offset)).toMatchObject([{ label: 'id' }, {}, {}]);
});

test('every filter is offered, and every note is of a filter', () => {
  expect(labelsAt(inStep('inputs: { a: {{ title | ‸ }} }')).toSorted()).toEqual([...FILTERS.keys()].toSorted());
  expect(Object.keys(FILTER_NOTES).filter((name) => !FILTERS.has(name))).toEqual([]);
});

test.each([
  ['ag‸', 'agent', 'agent: '],
  ["agent: 'sh‸'", 'shell', "agent: 'shell'"],
  ['inp‸', 'inputs', 'inputs:\n  '],
  ['ti‸met: 5', 'timeout', 'timeout: 5'],
  ['agent: triage\ninputs: { l‸ }', 'limits', 'agent: triage\ninputs: { limits:  }'],
  ['agent: triage\ninputs: { tone: ‸ }', 'true', 'agent: triage\ninputs: { tone: "true" }'],
  ['if: workflow.sort.output.t‸w == true', 'two words', 'if: workflow.sort.output["two words"] == true'],
])('choosing in %j', (keys, label, result) => {
  expect(choose(inStep(keys), label)).toBe(inStep(result));
});

test('no cut of a routine makes the help throw, or point outside the text', () => {
  const [source] = sourceAt(inStep('agent: triage\nif: a["b"].c == \'d\'\ninputs: { text: [{{ title | size }}] }'));
  for (let end = 0; end <= source.text.length; end++) {
    for (const text of [source.text.slice(0, end), source.text.slice(end)]) {
      const [cut, offset] = [{ ...source, text }, Math.min(end, text.length)];
      const ranges = [...complete(cut, offset), hover(cut, offset), definition(cut, offset)].flatMap(
        (found) => found?.range ?? [],
      );
      expect(ranges.filter(({ start, end }) => start > offset || end < offset || end > text.length)).toEqual([]);
    }
  }
});
