import type { Remedy } from '@/lib/heal/record';
import { culpritsOf, fileStepId, isParent } from '@/lib/run/elements';
import { withDescendants } from '@/lib/run/graph';
import { isStopped, reasonToSkip } from '@/lib/run/next';
import { haveAllEnded } from '@/lib/run/reducer';
import { reopenedFrom, touchedBy } from '@/lib/run/reopening';
import { planResume } from '@/lib/run/resume';
import { currentAttempts, freshRuling, type RunState, type StepState, stepOf } from '@/lib/run/state';
import { holdsApproval, isApproval } from './approval';
import { type Choice, type DecisionAction, PAST_TENSE } from './decision';
import { actionsOn, refusalOnPause } from './pauses';

const ON_FAILURE: DecisionAction[] = ['retry', 'edit', 'supply', 'skip', 'fail'];

/** The decisions to offer on a step, each with the reason why it cannot be taken now, if there is one. */
export function choicesFor(state: RunState, id: string, now: number): Choice[] {
  const step = stepOf(state, id);
  return actionsFor(step).map((action) => ({ action, refusal: refusalOf(state, id, action, now) ?? null }));
}

function actionsFor(step: StepState): DecisionAction[] {
  if (step.review?.pause) return actionsOn(step.review.pause);
  if (isApproval(step.definition)) return ['approve', 'reject'];
  return waitingRemedy(step) ? ['accept', 'reject', ...ON_FAILURE.filter((action) => action !== 'fail')] : ON_FAILURE;
}

export function waitingRemedy(step: StepState): Remedy | undefined {
  const heal = step.review?.kind === 'heal' ? step.attempts.at(-1)?.heal : undefined;
  return heal && 'remedy' in heal ? heal.remedy : undefined;
}

/** The steps that start afresh with a decision. A parked step that takes its patch goes on where it was. */
export function reopenedBy(state: RunState, id: string, action: DecisionAction): string[] {
  if (stepOf(state, id).review?.pause) return [];
  const staysPut = action === 'accept' ? stepOf(state, id).status === 'needs_review' : closes(action);
  return staysPut ? [] : reopenedFrom(state, subjectsOf(state, id, action));
}

/** Retrying or skipping a step with failed elements does so to those, and keeps the work of the others. */
export function subjectsOf(state: RunState, id: string, action: DecisionAction): string[] {
  if (action !== 'retry' && action !== 'skip') return [id];
  return culpritsOf(state, stepOf(state, id)).map(({ definition }) => definition.id);
}

/** The step of the file that ends as skipped if this one is skipped. A `for_each` goes on without an element. */
function skippedInFile(state: RunState, id: string): string[] {
  const step = stepOf(state, fileStepId(id));
  return step.elements?.kind === 'for_each' ? [] : [step.definition.id];
}

function closes(action: DecisionAction): boolean {
  return action === 'fail' || action === 'reject' || action === 'approve';
}

/** The steps that would be skipped because this one is. */
export function skippedWith(state: RunState, id: string): string[] {
  return [...skippedFrom(state, skippedInFile(state, id))].filter((other) => other !== id);
}

function skippedFrom(state: RunState, ids: string[]): Set<string> {
  const skipped = new Set(ids);
  const afresh = withDescendants(state.graph, skipped);
  const isSkipped = (other: string): boolean =>
    afresh.has(other) ? skipped.has(other) : stepOf(state, other).status === 'skipped';
  for (const cause of skipped) {
    for (const next of state.graph.get(cause) ?? []) {
      if (reasonToSkip(state, stepOf(state, next), isSkipped)) skipped.add(next);
    }
  }
  return skipped;
}

/** A skipped approval stops only its direct dependants. A step further on runs if it has another dependency. */
function refusalOfSkip(state: RunState, id: string): string | undefined {
  // Of a bulk decision, these were taken a moment ago, and have yet to end.
  const alongside = [...state.steps.values()]
    .filter((step) => step.status === 'pending' && freshRuling(step)?.action === 'skip')
    .map(({ definition }) => definition.id);
  const skipped = skippedFrom(
    state,
    [id, ...alongside].flatMap((each) => skippedInFile(state, each)),
  );
  const runsAnyway = (next: string): boolean => !skipped.has(next) && !stepOf(state, next).definition.always;
  for (const gate of [...skipped].filter((other) => holdsApproval(state.routine, stepOf(state, other).definition))) {
    const skippedBehind = [...withDescendants(state.graph, [gate])].filter((other) => skipped.has(other));
    const past = skippedBehind.flatMap((other) => [...(state.graph.get(other) ?? [])]).find(runsAnyway);
    if (past) return `"${past}" would run without the approval "${gate}". Supply the output of "${id}" instead.`;
  }
  return undefined;
}

/** The page, the service and the engine all ask this, so they cannot disagree. */
export function refusalOf(state: RunState, id: string, action: DecisionAction, now: number): string | undefined {
  const step = stepOf(state, id);
  if (step.review?.pause) return refusalOnPause(id, step.review.pause, action);
  if (isApproval(step.definition)) return refusalAtGate(step, action, now);
  if (step.elements && step.status === 'needs_review') {
    return `Step "${id}" waits for a decision on one of its elements. Decide that instead.`;
  }
  if (step.status !== 'failed' && step.status !== 'needs_review') {
    return `Step "${id}" is ${step.status}, so there is nothing to decide.`;
  }
  if (action === 'approve') return `Step "${id}" is not an approval.`;
  if ((action === 'accept' || action === 'reject') && !waitingRemedy(step)) return `No patch waits for step "${id}".`;
  if (closes(action)) return step.review ? undefined : `Step "${id}" has failed already.`;
  if ((action === 'skip' || action === 'supply') && holdsApproval(state.routine, step.definition)) {
    return `Step "${id}" calls a routine with an approval, so it cannot be ${PAST_TENSE[action]}. Retry it, or decide in that routine's run.`;
  }
  if (action === 'edit' && step.elements)
    return `Each element of "${id}" has its own inputs. Edit those of one element.`;
  if (action === 'supply' && isParent(step.definition) && step.definition.secretFields.length > 0) {
    return `The outputs of "${id}" hold secrets, so supply them one element at a time.`;
  }
  if (action === 'edit' && currentAttempts(step).length === 0) {
    return `Step "${id}" failed before it had inputs. Mend the routine and run it again, or supply the output.`;
  }
  if (action === 'skip' && step.status === 'failed' && step.definition.continueOnError) {
    return `The run has gone on without "${id}" already, since it says "continue_on_error".`;
  }
  const bypass = action === 'skip' && refusalOfSkip(state, id);
  if (bypass) return bypass;
  if (isStopped(state, step) && !haveAllEnded(state)) return 'The run is stopping. Wait until it has ended.';

  const plan = planResume(state, subjectsOf(state, id, action));
  if (plan.refusal !== undefined) return plan.refusal;
  const parked = touchedBy(state, plan.steps).find((other) => {
    const { status, elements } = stepOf(state, other);
    return other !== id && status === 'needs_review' && !elements;
  });
  return parked && `Step "${parked}" would run again, and it waits for a decision of its own. Decide that first.`;
}

function refusalAtGate({ definition, review }: StepState, action: DecisionAction, now: number): string | undefined {
  const { id } = definition;
  if (action !== 'approve' && action !== 'reject') {
    return `Step "${id}" is an approval, which cannot be ${PAST_TENSE[action]}. Only approving it opens it.`;
  }
  if (!review) return `The approval "${id}" is not waiting. To ask again, resume the run from "${id}".`;
  const hasExpired = review.expiresAt !== undefined && review.expiresAt <= now;
  return hasExpired ? `The approval "${id}" has expired. To ask again, resume the run from "${id}".` : undefined;
}
