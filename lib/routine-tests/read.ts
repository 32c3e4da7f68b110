import { PREVIOUS } from '@/lib/artifacts/artifact';
import { groupBy } from '@/lib/collections';
import { ENVIRONMENTS } from '@/lib/environments';
import type { Finding } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { Report } from '@/lib/report';
import { freeId } from '@/lib/routine/edit/ids';
import type { AgentDefinition, Routine } from '@/lib/routine/model';
import { type Fields, headOf, readFields } from '@/lib/routine/read/fields';
import { readValue } from '@/lib/routine/read/values';
import { readRunInputs } from '@/lib/routine/run-inputs';
import { checkInputs } from '@/lib/routine/step-inputs';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { readTime } from '@/lib/triggers/wait';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull, toJson, type YamlMap, type YamlScalar } from '@/lib/yaml/tree';
import { AGENT_TEST_KEYS, FILE_KEYS, TEST_KEYS } from './keys';
import type { Subject, TestCase } from './model';
import { readExpectations, readStepExpected } from './read-expectations';
import { readAnswer, readStandIns, withoutNullOutput } from './read-stand-ins';

export interface TestFile {
  /** Those of the file and of all its tests, in its order. */
  findings: Finding[];
  /** Those that belong to no one test. With an error among them, there are no tests. */
  ownFindings: Finding[];
  tests: TestCase[];
}

/** Reads a test file, and checks all that can be known without running it. */
export function readTests(source: string, subject: Subject): TestFile {
  const report = new Report(source);
  const root = parseYaml(report);
  if (root?.kind !== 'map' && report.errorCount === 0)
    report.error('missing-key', { start: 0, end: 0 }, 'A test file needs "tests": a list of tests, each with a name.');
  const list = root?.kind === 'map' ? readFields(report, root, FILE_KEYS, 'A test file').values.tests : undefined;
  const maps = (list?.items ?? []).flatMap((item) => readValue(report, item, 'map', 'A test') ?? []);
  const ownFindings = report.findings;
  if (report.errorCount > 0) return { findings: ownFindings, ownFindings, tests: [] };

  const names = new Set<string>();
  const tests = maps.map((map) => {
    // A fault under an anchor fails every test that uses it, and is listed once for the file.
    const own = report.sibling();
    const test =
      subject.agent || map.entries.has('agent') ? readAgentTest(own, subject, map) : readTest(own, subject, map);
    if (names.has(test.name))
      own.warning('invalid-name', test.range, `An earlier test is "${test.name}" too. Rename one.`);
    names.add(test.name);
    const { findings } = own;
    for (const { severity, code, range, message, fix } of findings) report[severity](code, range, message, fix);
    return { ...test, findings };
  });
  return { findings: report.findings, ownFindings, tests };
}

type Read = Omit<TestCase, 'findings'>;

const jsonOf = (map: YamlMap | undefined): JsonObject => (map ? (toJson(map) as JsonObject) : {});

function readTest(report: Report, subject: Subject, map: YamlMap): Read {
  const { values, entries } = readFields(report, map, TEST_KEYS, 'A test');
  const { routine } = subject;
  const inputs = jsonOf(values.inputs);
  const read = routine && readRunInputs(routine, inputs);
  if (read?.ok === false) {
    const given = (path: string) => values.inputs?.entries.get(path.split(/[.[]/, 1)[0] ?? '')?.key.range;
    for (const [range, problems] of groupBy(read.problems, ({ path }) => given(path))) {
      const message = problems.map((problem) => problem.message).join(' ');
      if (range) report.error('type-mismatch', range, message);
      else report.error('missing-input', entries.inputs?.key.range ?? headOf(map), `In "inputs": ${message}`);
    }
  }
  const time = values.now && readTime(values.now.text);
  if (values.now && time && !('time' in time))
    report.error(
      'invalid-value',
      values.now.range,
      '"now" needs a time with its offset, such as 2030-01-31T09:00:00Z.',
    );
  return {
    ...readCommon(report, map, values, routine?.secrets),
    ...readExpectations(report, subject, values.expect),
    inputs,
    trigger: jsonOf(values.trigger),
    startAt: time && 'time' in time ? time.time : undefined,
    standIns: readStandIns(report, subject, values.steps),
    artifacts: readArtifacts(report, routine, values.artifacts),
  };
}

function readAgentTest(report: Report, subject: Subject, map: YamlMap): Read {
  const { values, entries } = readFields(report, withoutNullOutput(map), AGENT_TEST_KEYS, 'A test of an agent');
  const agent = values.agent ? findAgent(report, subject, values.agent) : subject.agent;
  const inputs = values.inputs ? toJson(values.inputs) : {};
  const checked = agent && checkInputs(agent, inputs);
  if (checked?.ok === false) report.error('type-mismatch', entries.inputs?.key.range ?? headOf(map), checked.message);
  const [id, range] = [freeId(agent?.name ?? '', []), headOf(map)];
  const isAnswered = ['output', 'error', 'run'].some((key) => map.entries.has(key));
  const expected = readStepExpected(report, values.expect, agent);
  const outcome = [...expected].filter(([key]) => key === 'status' || key === 'error');
  return {
    ...readCommon(report, map, values, undefined),
    ...{ agent, inputs, trigger: {}, artifacts: new Map() },
    standIns: new Map(isAnswered ? [[id, { range, turns: [readAnswer(report, map, { agent })] }]] : []),
    expected: new Map(outcome),
    expectedSteps: new Map([
      [id, { range, expected: new Map([...expected].filter(([key]) => !outcome.some(([other]) => other === key))) }],
    ]),
  };
}

function findAgent(report: Report, subject: Subject, { text: word, range }: YamlScalar): AgentDefinition | undefined {
  const agent = subject.findAgent(word);
  const candidates = Object.keys(subject.routine?.agents ?? {});
  if (!agent && (subject.routine || subject.agent))
    reportUnknown(report, 'unknown-agent', `There is no agent "${word}".`, { word, range, candidates });
  return agent;
}

function readCommon(
  report: Report,
  map: YamlMap,
  values: Pick<Fields<typeof TEST_KEYS>['values'], 'name' | 'config' | 'secrets' | 'environment'>,
  candidates: string[] | undefined,
) {
  const secrets = [...(values.secrets?.entries ?? [])].map(([word, { key, value }]) => {
    if (candidates && !candidates.includes(word))
      reportUnknown(report, 'unknown-name', `Nothing reads the secret "${word}".`, {
        word,
        range: key.range,
        candidates,
      });
    return [word, isNull(value) ? null : (readValue(report, value, 'text', `"${word}"`)?.text ?? null)] as const;
  });
  const environment = ENVIRONMENTS.find((name) => name === values.environment?.text);
  if (values.environment && !environment) {
    const { text: word, range } = values.environment;
    reportUnknown(report, 'invalid-value', `There is no environment "${word}".`, {
      word,
      range,
      candidates: ENVIRONMENTS,
    });
  }
  const name = values.name?.text.trim() ?? 'a test with no name';
  return { name, range: headOf(map), config: jsonOf(values.config), secrets: Object.fromEntries(secrets), environment };
}

function readArtifacts(report: Report, routine: Routine | undefined, map: YamlMap | undefined): TestCase['artifacts'] {
  const { definitions = [], pins = [], fileInputs = [] } = routine?.artifacts ?? {};
  const candidates = [...definitions.map(({ name }) => name), ...pins, ...fileInputs.map((name) => `inputs.${name}`)];
  const artifacts: TestCase['artifacts'] = new Map();
  for (const [word, { key, value }] of map?.entries ?? []) {
    // One with a slash may be a called routine's.
    if (routine && !candidates.includes(word.replace(/\[\d+\]$/, '')) && !word.includes('/')) {
      const what = word.endsWith(PREVIOUS) ? 'does not read' : 'has no artifact';
      reportUnknown(report, 'unknown-artifact', `"${routine.name}" ${what} "${word}".`, {
        word,
        range: key.range,
        candidates,
      });
    }
    artifacts.set(word, { range: key.range, content: toJson(value) });
  }
  return artifacts;
}
