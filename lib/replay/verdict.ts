import { type Json, type JsonObject, ownValue } from '@/lib/json';
import { changesBetween, type ValueChange } from '@/lib/run/compare';
import { culpritsOf, fileStepId, fileSteps } from '@/lib/run/elements';
import { isFatalFailure } from '@/lib/run/reducer';
import type { RunState, StepState } from '@/lib/run/state';
import type { StepStatus } from '@/lib/run/status';
import { artifactChange } from './artifact-change';
import { doubtBeyondRecord } from './doubts';
import { type Family, stepsOf } from './recording';
import type { PathChange, ReplayedRun } from './replay';
import { withPlainReferences } from './secrets';

const MAX_PATH_CHANGES = 50;

export type Judgement = Pick<ReplayedRun, 'verdict' | 'step' | 'reason' | 'error' | 'path' | 'outputs'>;

export const SAME: Judgement = { verdict: 'same', step: null, reason: null, error: null, path: [], outputs: [] };

interface Evidence {
  real: Family;
  /** The run's own definitions, rehearsed as the draft was. Times and ids that differ from the real run's show here too. */
  baseline: Family;
  /** One more such rehearsal. What differs from the baseline is a random id. */
  repeated: Family;
  draft: Family;
  /** By path, why the record could not answer for a step. */
  gaps: Map<string, string>;
}

const areEqual = (a: Json = null, b: Json = null): boolean => changesBetween(a, b).length === 0;
const rootOf = (family: Family): RunState => family.get('') as RunState;
const didRun = (status: StepStatus | null): boolean =>
  status === 'succeeded' || status === 'failed' || status === 'running';

export function judge({ real, baseline, repeated, draft, gaps }: Evidence): Judgement {
  const [before, after] = [stepsOf(real), stepsOf(draft)];
  const isKnown = knownDespite(draft, [...gaps.keys()]);
  const newlyReached = [...gaps.keys()].flatMap((step): PathChange[] => {
    const status = before.get(step)?.status;
    const isCertain = (status === 'skipped' || status === 'blocked') && isKnown(step, true);
    return isCertain ? [{ step, before: status, after: 'running' }] : [];
  });
  const changes = [...pathChanges(before, after).filter(({ step }) => isKnown(step)), ...newlyReached];
  const path = changes.slice(0, MAX_PATH_CHANGES);

  const broken = breakIn(draft, '', (step) => isKnown(step) && before.get(step)?.status !== 'failed');
  const [was, is] = [rootOf(real), rootOf(draft)];
  const hasBrokenAtEnd = gaps.size === 0 && was.status === 'succeeded' && is.status !== 'succeeded';
  if (broken || hasBrokenAtEnd) {
    const { step = null, error = is.error ?? null } = broken ?? {};
    return { ...SAME, verdict: 'breaks', step, reason: error?.message ?? 'It fails.', error, path };
  }
  const [turn] = path;
  if (turn) return { ...SAME, verdict: 'path', step: turn.step, reason: turnText(turn), path };
  const [gap] = gaps;
  if (gap) return { ...SAME, verdict: 'unknown', step: gap[0], reason: gap[1] };
  const doubt = doubtBeyondRecord(real, draft);
  if (doubt) return { ...SAME, verdict: 'unknown', ...doubt };
  if (was.status !== is.status)
    return { ...SAME, verdict: 'path', reason: `The run ${was.status}, and would now have ${is.status}.` };
  const outputs = outputChanges(was, rootOf(baseline), rootOf(repeated).outputs, is);
  const [first] = outputs;
  if (!first) {
    const change = artifactChange(baseline, repeated, draft);
    return change ? { ...SAME, verdict: 'outputs', ...change } : SAME;
  }
  const reason = `"${first.path}" was ${first.a ?? 'absent'}, and would be ${first.b ?? 'absent'}.`;
  return { ...SAME, verdict: 'outputs', reason, outputs };
}

/** The steps that ran in only one of two runs, or ended differently. */
export function pathChanges(before: Map<string, StepState>, after: Map<string, StepState>): PathChange[] {
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((step) => ({ step, before: before.get(step)?.status ?? null, after: after.get(step)?.status ?? null }))
    .filter(({ before, after }) => before !== after && (didRun(before) || didRun(after)));
}

function turnText({ before, after }: PathChange): string {
  const was = before === null ? 'It is new' : didRun(before) ? `It ${before}` : `It was ${before}`;
  if (after === null) return `${was}, and would not be there.`;
  const verbs: Partial<Record<StepStatus, string>> = { running: 'run', succeeded: 'succeed', failed: 'fail' };
  return `${was}, and would ${verbs[after] ?? `be ${after}`}.`;
}

/**
 * A gap puts in doubt its own step, each step that it is a part of, and all that come after those. With `onlyStart`,
 * the question is whether the step is reached, and not how it ends.
 */
function knownDespite(draft: Family, gaps: string[]): (path: string, onlyStart?: boolean) => boolean {
  const placesOf = (path: string) =>
    path.split('/').map((id, depth, ids) => {
      const prefix = ids
        .slice(0, depth)
        .map((each) => `${each}/`)
        .join('');
      return { prefix, id, step: fileStepId(id) };
    });
  const [holding, following] = [new Set<string>(), new Set<string>()];
  for (const { prefix, id, step } of gaps.flatMap(placesOf)) {
    holding.add(prefix + id);
    if (holding.has(prefix + step) && id !== step) continue;
    holding.add(prefix + step);
    const reached = new Set(draft.get(prefix)?.graph.get(step));
    for (const next of reached) {
      if (following.has(prefix + next)) continue;
      following.add(prefix + next);
      for (const further of draft.get(prefix)?.graph.get(next) ?? []) reached.add(further);
    }
  }
  return (path, onlyStart = false) =>
    placesOf(path).every(({ prefix, id, step }) => {
      // The steps of a called routine are judged by the gaps in its own run.
      const isPassedThrough = path !== prefix + id && draft.has(`${prefix}${id}/`);
      return !following.has(prefix + step) && (onlyStart || isPassedThrough || !holding.has(prefix + step));
    });
}

/** The first failure that stops a run, as deep in elements and called routines as it began. */
function breakIn(
  family: Family,
  prefix: string,
  counts: (path: string) => boolean,
): Pick<Judgement, 'step' | 'error'> | undefined {
  const state = family.get(prefix);
  if (!state) return undefined;
  const failed = fileSteps(state)
    .filter(isFatalFailure)
    .sort((a, b) => a.changedAt - b.changedAt);
  for (const { definition, error = null } of failed.flatMap((step) => culpritsOf(state, step))) {
    const step = prefix + definition.id;
    const found = breakIn(family, `${step}/`, counts) ?? (counts(step) ? { step, error } : undefined);
    if (found) return found;
  }
  return undefined;
}

/**
 * The draft is held against the baseline, which has the same clock and run id. A random id counts only if the draft
 * makes the output in another way.
 */
function outputChanges(real: RunState, baseline: RunState, repeated: JsonObject, draft: RunState): ValueChange[] {
  return [...new Set([...Object.keys(real.outputs), ...Object.keys(draft.outputs)])].flatMap((name) => {
    const only = (outputs: JsonObject) =>
      withPlainReferences(Object.hasOwn(outputs, name) ? { [name]: outputs[name] ?? null } : {});
    const [before, after] = [real, draft].map(({ routine }) => ownValue(routine.outputs, name));
    const random = areEqual(before, after) ? changesBetween(only(baseline.outputs), only(repeated)) : [];
    const fromReal = changesBetween(only(real.outputs), only(draft.outputs));
    return changesBetween(only(baseline.outputs), only(draft.outputs))
      .filter(({ path }) => !random.some((each) => each.path === path))
      .map((change) => fromReal.find(({ path }) => path === change.path) ?? change);
  });
}
