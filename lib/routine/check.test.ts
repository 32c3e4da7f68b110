import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '@/lib/finding';
import { check, routineOf, VARIANTS } from './testing/routines';

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8');

function casesIn(path: string): [head: string, text: string][] {
  const cases = read(path).split(/^=== /m).slice(1);
  return cases.map((text) => [text.slice(0, text.indexOf('\n')), text.slice(text.indexOf('\n') + 1)]);
}

describe.each(Object.entries(VARIANTS))('%s', (_, vary) => {
  test.each(casesIn('./testing/faulty.txt'))('%s', (head, marked) => {
    const [, code, message = '', fixed] = /^([\w-]+): (.*?)(?: =>\s?(.*))?$/.exec(head) ?? [];
    const [before = '', inside = '', after = ''] = vary(marked).split(/[«»]/);
    const text = before + inside + after;
    const { findings } = check(text);
    expect(findings).toMatchObject([{ code, message: expect.stringContaining(message) }]);
    const lines = before.replace('\ufeff', '').split('\n');
    expect(findings[0]).toMatchObject({
      range: { start: before.length, end: before.length + inside.length },
      line: lines.length,
      column: (lines.at(-1)?.length ?? 0) + 1,
    });
    if (fixed === undefined) return;
    const mended = applyEdits(text, findings[0]?.fix?.edits ?? []);
    expect(mended).toBe(before + fixed + after);
    expect(check(mended).findings).toEqual([]);
  });

  test.each(casesIn('./testing/silent.txt'))('silent: %s', (_name, text) => {
    const meaning = (source: string): string =>
      JSON.stringify(routineOf(source), (key, value) => (key === 'line' ? 0 : value));
    expect(check(vary(text)).findings).toEqual([]);
    expect(meaning(vary(text))).toBe(meaning(text));
  });
});

test('a routine becomes plain data', () => {
  const routine = routineOf(`
constraints: { timeout: 2h, region: eu }
agents:
  - { name: p, command: [./p, 1.10], env: { KEY: "{{ secrets.KEY }}" }, idempotent: true }
  - { name: unused, command: [./u], env: { KEY: "{{ secrets.UNUSED }}" } }
steps:
  - { name: a, agent: shell, inputs: { command: ls, parse: json }, check: [output.exit_code == 0, { file: out }] }
  - { name: b, agent: p, heal: { max_attempts: 1 }, timeout: 90 }
  - name: c
    agent: set
    requires: [b, a]
    if: workflow.a.status == "succeeded"
    heal: off
    inputs: { n: {{ steps.a.output.json.rows | where_exp: "row", "row.n > steps.a.output.json.least" }}, t: {{ secrets.T }} }
outputs: { all: "{{ workflow.c.output }}" }
`);
  expect(routine).toMatchObject({
    name: 'r',
    secrets: ['T', 'KEY'],
    constraints: {
      maxCostUsd: 10,
      maxTokens: 5_000_000,
      timeoutSeconds: 7200,
      maxHealAttempts: 3,
      healTimeoutSeconds: 900,
      values: { region: 'eu' },
    },
    agents: { p: { kind: 'program', command: ['./p', '1.10'], source: 'routines/r.yaml' } },
    steps: [
      {
        line: 7,
        timeoutSeconds: 1800,
        readFields: ['json', 'exit_code'],
        checks: [{ condition: 'output.exit_code == 0' }, { file: 'out' }],
      },
      { idempotent: true, heal: { maxAttempts: 1 }, timeoutSeconds: 90, readFields: [] },
      {
        heal: false,
        readFields: 'all',
        dependencies: [
          { step: 'b', fields: [] },
          { step: 'a', fields: ['status', 'output.json.rows', 'output.json.least'] },
        ],
      },
    ],
  });
  expect(Object.keys(routine.agents)).toEqual(['shell', 'p', 'set']);
});

test('a secret is optional when every use provides for its absence', () => {
  const { secrets, optionalSecrets } = routineOf(`
agents: [{ name: p, command: [./p], env: { A: "{{ secrets.ENV | default: '' }}" } }]
workflow:
  - step: a
    agent: p
    if: secrets.IF != nil
    inputs:
      a: "{{ secrets.CHAIN | strip | default: secrets.LAST }}"
      b: "{% if secrets.TAG and secrets.BOTH %}{{ secrets.BOTH }}{% endif %}"
`);
  expect(secrets).toEqual(['IF', 'CHAIN', 'LAST', 'TAG', 'BOTH', 'ENV']);
  expect(optionalSecrets).toEqual(['IF', 'CHAIN', 'TAG', 'ENV']);
});

test("a secret that a step's own condition tests is optional for that step alone", () => {
  const { optionalSecrets } = routineOf(`
agents: [{ name: p, command: [./p], env: { A: "{{ secrets.ENV }}" } }]
workflow:
  - step: a
    agent: p
    if: secrets.OWN != nil and secrets.ENV == 'on' and secrets.SHARED != nil and secrets.RESULT != nil and secrets.EMPTY != empty
    inputs: { a: "{{ secrets.OWN }} {{ secrets.SHARED }} {{ secrets.UNTESTED }} {{ secrets.EMPTY }}" }
  - { step: b, agent: set, inputs: { b: "{{ secrets.SHARED }}" } }
outputs: { c: "{{ secrets.RESULT }}" }
`);
  expect(optionalSecrets).toEqual(['OWN', 'ENV']);
});

test('a routine with errors still has a graph, and its findings name their step', () => {
  const { routine, analysis, findings } = check(
    'workflow: [{ step: a, agent: nope }, { step: b, agent: set, depends_on: a }]',
  );
  expect(routine).toBeUndefined();
  expect(findings).toMatchObject([{ step: 'a' }]);
  expect(analysis?.graph.byId.get('b')?.edges.size).toBe(1);
});

describe('size', () => {
  // Each step reads the next, so that the order of the file is the worst one.
  const chain = (length: number, last = '1'): string =>
    `workflow:\n${Array.from({ length }, (_, index) => {
      const n = index === length - 1 ? last : `"{{ workflow.s${index + 1}.output.n }}"`;
      return `  - { step: s${index}, agent: set, inputs: { n: ${n} } }\n`;
    }).join('')}`;
  const laughs = Array.from({ length: 9 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n');

  test('a chain of 5,000 steps is checked, and so is its cycle', () => {
    expect(routineOf(chain(5000)).steps).toHaveLength(5000);
    const { findings } = check(chain(5000, '"{{ workflow.s0.output.n }}"'));
    expect(findings).toMatchObject([{ code: 'cycle', message: expect.stringContaining('… → s4999 → s0') }]);
  });

  test('a flood of errors is cut short', () => {
    const { findings } = check(chain(5000).replaceAll('workflow.s', 'workflow.t'));
    expect(findings).toHaveLength(201);
    expect(findings.at(-1)?.code).toBe('limit');
  });

  test.each([
    ['5,000 steps', chain(5001)],
    ['2 MB', `# ${'中'.repeat(700_000)}`],
    ['64 levels', `x-a: ${'['.repeat(65)}${']'.repeat(65)}`],
    ['64 levels', `x-a: ${'['.repeat(50_000)}${']'.repeat(50_000)}`],
    ['64 levels', `x-a: &a ${'['.repeat(40)}${']'.repeat(40)}\nx-b: ${'['.repeat(40)}*a${']'.repeat(40)}`],
    ['1,000 alias expansions', `x-0: &a0 x\n${laughs}`],
  ])('the limit of %s', (limit, text) => {
    expect(check(text).findings).toMatchObject([{ code: 'limit', message: expect.stringContaining(limit) }]);
  });
});

test('no cut or slip of a sound file makes the checker throw', () => {
  for (const [, text] of casesIn('./testing/silent.txt')) {
    for (let index = 0; index < text.length; index++) {
      for (const damaged of [text.slice(0, index), text.slice(0, index) + text.slice(index + 1)]) {
        for (const { range } of check(damaged).findings) {
          if (!(range.start >= 0 && range.start <= range.end && range.end <= damaged.length)) expect.fail(damaged);
        }
      }
    }
  }
});
