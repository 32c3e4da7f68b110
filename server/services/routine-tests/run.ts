import { mapValues } from '@/lib/collections';
import { type Finding, hasErrors } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { Report } from '@/lib/report';
import type { Snapshot } from '@/lib/routine/model';
import { planTrial } from '@/lib/routine/trial/plan';
import type { TestCase } from '@/lib/routine-tests/model';
import { type TestFileResult, type TestProblem, type TestResult, tallyOf } from '@/lib/routine-tests/result';
import { rehearse } from '@/server/engine/rehearsal/rehearse';
import type { Engine } from '@/server/engine/run-context';
import { UserError } from '@/server/platform/errors';
import { checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import { findingAtTop } from '@/server/project/source-file';
import { checkTestFile, type TestSource } from '@/server/project/test-files';
import { checkLaunch } from '../launch/launch';
import { snapshotOf } from '../launch/snapshot';
import { unmetExpectations } from './run-expectations';
import { type Found, StandIns } from './run-stand-ins';

const TEST_SECONDS = 60;

export interface TestRequest {
  tests: TestSource;
  /** A draft, in the place of the project's routine of the test file's name. */
  routine?: { file: string; source: string } | RoutineFile;
  /** Which tests to run, by their names. Without it, all. */
  only?(name: string): boolean;
  /** Stops the test under way, and throws. */
  signal?: AbortSignal;
}

interface Trial {
  problems: Found[];
  uses: { range: Found['range']; complaint?: string }[];
  steps: TestResult['steps'];
}

/** Runs one test file. On a server `engine` is the app's, so that a program which really runs is in the sandbox. */
export async function runTests(engine: Engine, project: Project, request: TestRequest): Promise<TestFileResult> {
  const { routine: given, only = () => true, signal } = request;
  const draft = given && ('findings' in given ? given : checkRoutineText(project, given.file, given.source));
  const checked = checkTestFile(project, request.tests, draft);
  const { file, source, routine, obstacle } = checked;
  const lines = new Report(source);
  const placed = ({ range, ...found }: Found): TestProblem => ({ ...found, ...lines.position(range.start) });
  const faults = obstacle ? [findingAtTop('invalid-value', obstacle)] : checked.ownFindings;
  if (hasErrors(faults)) {
    const problems = foundAmong(faults, 'error').map(placed);
    const whole = { name: 'the test file', line: problems[0]?.line ?? 1, duration_ms: 0, warnings: [], steps: {} };
    return { file, passed: 0, failed: 1, tests: [{ ...whole, status: 'failed', problems }] };
  }

  const trials: (Trial & { test: TestCase; duration_ms: number })[] = [];
  for (const test of checked.tests.filter(({ name }) => only(name))) {
    const startedAt = performance.now();
    const trial = hasErrors(test.findings)
      ? unrun(foundAmong(test.findings, 'error'))
      : await runTest(engine, project, routine, test, signal).catch((error) => {
          if (!(error instanceof UserError)) throw error;
          return unrun([{ code: 'invalid', range: test.range, message: error.message }]);
        });
    signal?.throwIfAborted();
    trials.push({ ...trial, test, duration_ms: Number((performance.now() - startedAt).toFixed(1)) });
  }

  // Tests may share stand-ins by an anchor. One of those is unused only if no test could have used it.
  const isSure = trials.length === checked.tests.length && trials.every(({ problems }) => problems.length === 0);
  const settled = new Set(trials.flatMap(({ uses }) => uses.flatMap((use) => (use.complaint ? [] : use.range.start))));
  const tests = trials.map(({ test, duration_ms, problems, uses, steps }, index): TestResult => {
    const end = trials[index + 1]?.test.range.start ?? source.length;
    const unused = uses.flatMap(({ range, complaint: message }): Found[] => {
      const isOwn = range.start >= test.range.start && range.start < end;
      if (!message || settled.has(range.start) || !(isOwn || isSure)) return [];
      settled.add(range.start);
      return [{ code: 'unused-stand-in', range, message }];
    });
    return {
      ...{ name: test.name, line: lines.position(test.range.start).line },
      status: problems.length > 0 ? 'failed' : 'passed',
      ...{ duration_ms, problems: problems.map(placed) },
      warnings: [...foundAmong([...(index === 0 ? faults : []), ...test.findings], 'warning'), ...unused].map(placed),
      steps,
    };
  });
  return { file, ...tallyOf(tests), tests };
}

export function runsPrograms(project: Project, tests: TestSource, routine: RoutineFile): boolean {
  const standIns = checkTestFile(project, tests, routine).tests.flatMap((test) => [...test.standIns.values()]);
  return standIns.some(({ turns }) => turns.some((turn) => turn.run || turn.repair?.run));
}

function foundAmong(findings: Finding[], wanted: Finding['severity']): Found[] {
  return findings.flatMap(({ severity, range, message }) =>
    severity === wanted ? { code: 'invalid', range, message } : [],
  );
}

function unrun(problems: Found[]): Trial {
  return { problems, uses: [], steps: {} };
}

/** Throws a `UserError` for what would keep a run from starting. */
async function runTest(
  engine: Engine,
  project: Project,
  own: RoutineFile | undefined,
  test: TestCase,
  stop?: AbortSignal,
): Promise<Trial> {
  const { file, inputs } = subjectOf(project, own, test);
  const plan = checkLaunch(project, file, { inputs, environment: test.environment });
  const snapshot = underTest(snapshotOf(project, file, plan.pinned, plan.environment), test.config);
  const standIns = new StandIns(test);
  const { type = 'command', ...triggerData } = test.trigger;
  const limit = AbortSignal.timeout(TEST_SECONDS * 1000);
  const signal = stop ? AbortSignal.any([limit, stop]) : limit;
  const rehearsal = await rehearse(engine, snapshot, plan.inputs, standIns.answer, {
    ...{ trigger: String(type), triggerData, environment: plan.environment },
    ...{ secrets: test.secrets, startAt: test.startAt, signal },
  });
  const steps = mapValues(rehearsal.report.steps, ({ status }) => status);
  const late: Found = { code: 'timeout', range: test.range, message: `It passed the limit of ${TEST_SECONDS} s.` };
  const faults = limit.aborted ? [late] : standIns.faults(rehearsal);
  if (faults.length > 0) return { problems: faults, uses: [], steps };
  const problems = unmetExpectations(test, { ...rehearsal, snapshot, workDir: engine.workDir, calls: standIns.calls });
  return { problems, uses: problems.length > 0 ? [] : [...standIns.uses(rehearsal)], steps };
}

function subjectOf(project: Project, own: RoutineFile | undefined, { agent, inputs }: TestCase) {
  if (!agent) return { file: own as RoutineFile, inputs: inputs as JsonObject };
  const trial = planTrial(agent, inputs);
  if (trial.problems) throw new UserError('invalid', trial.problems.map(({ message }) => message).join(' '));
  const declared = [...(own?.ownAgents ?? []), agent].map((each) => [each.name, each] as const);
  const context = { ...project.context, agents: new Map([...project.context.agents, ...declared]) };
  return { file: checkRoutineText({ context }, trial.routine.file, trial.routine.source), inputs: trial.inputs };
}

/** It has no standing, so a program that really runs shares no cache with the published version. */
function underTest(snapshot: Snapshot, config: JsonObject): Snapshot {
  const children = snapshot.children && mapValues(snapshot.children, (child) => underTest(child, config));
  return { ...snapshot, config: { ...snapshot.config, ...config }, children, standing: undefined };
}
