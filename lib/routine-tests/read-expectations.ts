import type { Report } from '@/lib/report';
import type { KeyTable } from '@/lib/routine/keys';
import type { AgentDefinition } from '@/lib/routine/model';
import { readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { nearest } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { isNull, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { ERROR_KEYS, EXPECT_KEYS, HEAL_KEYS, STEP_EXPECT_KEYS } from './keys';
import { MATCHERS } from './match';
import type { Expected, Subject, TestCase } from './model';
import { findStep } from './paths';

const RUN_ENDINGS = ['succeeded', 'failed'];
const STEP_ENDINGS = [...RUN_ENDINGS, 'skipped', 'blocked', 'cancelled'];

export function readExpectations(
  report: Report,
  subject: Subject,
  map: YamlMap | undefined,
): Pick<TestCase, 'expected' | 'expectedSteps'> {
  const expected = readExpected(report, map, EXPECT_KEYS, RUN_ENDINGS);
  const [outputs, steps, heals, artifacts] = ['outputs', 'steps', 'heals', 'artifacts'].map((key) => expected.get(key));
  expected.delete('steps');
  const { routine } = subject;
  if (routine) {
    const stored = routine.artifacts?.definitions.map(({ name }) => name) ?? [];
    checkNames(report, outputs, Object.keys(routine.outputs), `"${routine.name}" has no output`);
    checkNames(report, artifacts, stored, `"${routine.name}" has no artifact`);
  }
  for (const item of heals?.kind === 'list' ? heals.items : []) {
    const heal = readValue(report, item, 'map', 'A heal');
    const step = heal && readFields(report, heal, HEAL_KEYS, 'A heal').values.step;
    if (step?.kind === 'scalar') findStep(report, subject, step, true);
  }

  const expectedSteps: TestCase['expectedSteps'] = new Map();
  for (const { key, value } of steps?.kind === 'map' ? steps.entries.values() : []) {
    const { agent } = findStep(report, subject, key, true) ?? {};
    const full: YamlMap = { kind: 'map', range: value.range, entries: new Map([['status', { key, value }]]) };
    const its = readStepExpected(report, value.kind === 'map' ? value : full, agent);
    expectedSteps.set(key.text, { range: key.range, expected: its });
  }
  return { expected, expectedSteps };
}

export function readStepExpected(report: Report, map: YamlMap | undefined, agent?: AgentDefinition): Expected {
  const expected = readExpected(report, map, STEP_EXPECT_KEYS, STEP_ENDINGS);
  const prompt = expected.get('prompt') ?? expected.get('system_prompt');
  if (prompt && agent && agent.kind !== 'model')
    report.error('no-effect', prompt.range, `"${agent.name}" is no model, so it has no prompt. Expect its "inputs".`);
  return expected;
}

function readExpected(report: Report, map: YamlMap | undefined, table: KeyTable, statuses: string[]): Expected {
  if (!map) return new Map();
  // Null is a value to expect of these.
  const nulls = [...map.entries].filter(([key, { value }]) => table[key]?.type === 'any' && isNull(value));
  const rest = new Map([...map.entries].filter((entry) => !nulls.some(([key]) => key === entry[0])));
  const { entries } = readFields(report, { ...map, entries: rest }, table, 'An expectation');
  const expected: Expected = new Map(nulls.map(([key, { value }]) => [key, value]));
  for (const [key, entry] of Object.entries(entries)) if (entry) expected.set(key, entry.value);
  for (const node of expected.values()) checkMatchers(report, node);

  const [status, error] = [expected.get('status'), expected.get('error')];
  if (status?.kind === 'scalar' && !statuses.includes(status.text)) {
    const name = { word: status.text, range: status.range, candidates: statuses };
    const meant = statuses.find((each) => status.text.length > 3 && each.startsWith(status.text.slice(0, 4)));
    reportUnknown(report, 'invalid-value', `In a test nothing ends as "${status.text}".`, { ...name, meant });
  }
  if (error?.kind === 'map') checkNames(report, error, Object.keys(ERROR_KEYS), 'An error has no key');
  return expected;
}

function checkNames(report: Report, node: YamlNode | undefined, candidates: string[], lead: string): void {
  for (const [word, { key }] of node?.kind === 'map' ? node.entries : []) {
    if (candidates.includes(word) || word.startsWith('$')) continue;
    reportUnknown(report, 'unknown-name', `${lead} "${word}".`, { word, range: key.range, candidates });
  }
}

/** Data may have keys such as `$ref`, so only a near miss is taken for a slip. */
function checkMatchers(report: Report, node: YamlNode): void {
  if (node.kind === 'list') for (const item of node.items) checkMatchers(report, item);
  for (const [word, { key, value }] of node.kind === 'map' ? node.entries : []) {
    if (word.startsWith('$') && !MATCHERS.includes(word) && nearest(word, MATCHERS))
      reportUnknown(report, 'unknown-key', `There is no "${word}".`, { word, range: key.range, candidates: MATCHERS });
    checkMatchers(report, value);
  }
}
