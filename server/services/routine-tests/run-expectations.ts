import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { Snapshot } from '@/lib/routine/model';
import { diffOf, type Mismatch, mismatchesOf } from '@/lib/routine-tests/match';
import type { Expected, TestCase } from '@/lib/routine-tests/model';
import { splitPath } from '@/lib/routine-tests/paths';
import { allBeneath, elementsOf } from '@/lib/run/elements';
import type { StepError } from '@/lib/run/failure';
import { reportHeals } from '@/lib/run/report';
import { outputOf, type RunState, type StepState } from '@/lib/run/state';
import { isNull, toJson, type YamlNode } from '@/lib/yaml/tree';
import { systemPromptOf, userMessageOf } from '@/server/agents/model/prompt';
import type { Rehearsal } from '@/server/engine/rehearsal/rehearse';
import type { StepQuestion } from '@/server/engine/rehearsal/stand-in';
import type { Found } from './run-stand-ins';

const MAX_MISMATCHES = 20;

export interface Outcome extends Rehearsal {
  snapshot: Snapshot;
  workDir: string;
  calls: Map<string, StepQuestion>;
}

/** Where what came of a test departs from what it expects. */
export function unmetExpectations(test: TestCase, outcome: Outcome): Found[] {
  const { state, family } = outcome;
  const error = test.expected.get('error');
  const status = error && !isNull(error) ? 'failed' : 'succeeded';
  const unsaid = !test.expected.has('status') && state.status !== status;
  const mismatches: Mismatch[] = [
    ...(unsaid ? [{ path: 'status', range: test.range, expected: status, actual: state.status }] : []),
    ...compare(test.expected, '', (key) => ofRun(key, outcome, test)),
  ];
  const wrongEnd = mismatches.find(({ path }) => path === 'status');
  if (wrongEnd && state.error) {
    // All else that differs follows from this.
    return [foundOf({ ...wrongEnd, hint: ` ${state.error.message} (${state.error.type})` })];
  }
  for (const [path, { range, expected }] of test.expectedSteps) {
    const [prefix, id] = splitPath(path);
    const run = family.get(prefix);
    const step = run?.steps.get(id);
    const lead = test.agent ? '' : `steps.${path}.`;
    if (run && step) {
      const why = step.error?.message ?? step.reason;
      const found = compare(expected, lead, (key) => ofStep(key, prefix, run, step, outcome));
      mismatches.push(
        ...found.map((each) => (each.path === `${lead}status` && why ? { ...each, hint: ` ${why}` } : each)),
      );
    } else {
      const hint = run ? ' The step has no such element.' : ` "${prefix.slice(0, -1)}" started no run.`;
      mismatches.push({ path: `steps.${path}`, range, expected: 'a step', hint });
    }
  }
  return mismatches.slice(0, MAX_MISMATCHES).map(foundOf);
}

function foundOf(mismatch: Mismatch): Found {
  const { path, range, actual, hint = '' } = mismatch;
  const message = `${path} ${actual === undefined ? 'is not there' : 'is not as expected'}.${hint}`;
  return { code: 'expectation', range, message, diff: diffOf(mismatch) };
}

function compare(expected: Expected, lead: string, actualOf: (key: string) => Json | undefined): Mismatch[] {
  return [...expected].flatMap(([key, node]) => {
    const actual = actualOf(key);
    return (key === 'error' ? errorMismatches : mismatchesOf)(node, actual, lead + key);
  });
}

/** An error as text is its type or a part of its message, and `$contains` alone reads the message. So too under `$not`. */
function errorMismatches(node: YamlNode, actual: Json | undefined, path: string): Mismatch[] {
  if (!isJsonObject(actual)) return mismatchesOf(node, actual, path);
  const message = String(actual.message);
  if (node.kind === 'scalar' && node.value !== null && (actual.type === node.text || message.includes(node.text)))
    return [];
  if (node.kind !== 'map') return mismatchesOf(node, actual, path);
  const denied = node.entries.get('$not')?.value;
  if (denied && errorMismatches(denied, actual, path).length === 0)
    return [{ path, range: node.range, expected: toJson(node), actual }];
  const entries = new Map([...node.entries].filter(([key]) => key !== '$not'));
  return mismatchesOf({ ...node, entries }, entries.has('$contains') ? message : actual, path);
}

function errorOf(error: StepError | undefined): Json {
  return error ? { type: error.type, message: error.message } : null;
}

function ofRun(key: string, { state, family }: Outcome, test: TestCase): Json {
  if (key === 'status') return state.status;
  if (key === 'outputs') return state.outputs;
  if (key === 'error') return errorOf(test.agent ? [...state.steps.values()][0]?.error : state.error);
  if (key === 'artifacts') {
    const stored = [...(state.artifacts?.stored ?? [])];
    const views = stored.map(([name, { path, url, value, mimeType }]) => [
      name,
      { path, url, value, mime_type: mimeType },
    ]);
    return JSON.parse(JSON.stringify(Object.fromEntries(views)));
  }
  return [...family].flatMap(([prefix, run]) =>
    [...run.steps.values()].flatMap(reportHeals).map(({ diff, ...heal }) => ({ ...heal, step: prefix + heal.step })),
  ) as JsonObject[];
}

function ofStep(key: string, prefix: string, run: RunState, step: StepState, outcome: Outcome): Json | undefined {
  if (key === 'status') return step.status;
  if (key === 'error') return errorOf(step.error);
  if (key === 'output') return outputOf(step);
  if (key === 'attempts') return [step, ...allBeneath(run, step)].reduce((sum, each) => sum + each.attempts.length, 0);
  if (step.elements) return elementsOf(run, step).map((each) => ofStep(key, prefix, run, each, outcome) ?? null);
  if (key === 'inputs') return step.attempts.at(-1)?.inputs;

  const call = outcome.calls.get(prefix + step.definition.id);
  if (call?.agent.kind !== 'model') return undefined;
  if (key === 'prompt') return userMessageOf(call.agent, call.inputs);
  const { snapshot, workDir } = outcome;
  const { models } = snapshot.children?.[call.routine] ?? snapshot;
  return systemPromptOf(call.agent, call.agent.tools.length > 0, { models, workDir, conceal: (value) => value });
}
