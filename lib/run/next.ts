import { formatDuration } from '@/lib/duration';
import { appliedRemedy } from '@/lib/heal/applied';
import { applyPatch } from '@/lib/heal/patch';
import type { Remedy } from '@/lib/heal/record';
import { dudOf, repairResultOf } from '@/lib/heal/repair';
import type { JsonObject } from '@/lib/json';
import { isApproval } from '@/lib/review/approval';
import type { Ruling } from '@/lib/review/decision';
import { type ChildRun, childAction } from './children';
import { findEffect, RESULT_KEY, wouldContinue } from './effects';
import type { Review, ReviewClosing } from './events';
import type { Failure, StepError } from './failure';
import { nextOfParent } from './next-of-parent';
import { blockerAbove } from './reducer';
import {
  type Attempt,
  currentAttempts,
  freshRuling,
  mayHaveTakenEffect,
  type RunState,
  type StepState,
  stepOf,
  timeLimitOf,
} from './state';
import { hasEnded, type StepEnding } from './status';
import { awaitedAction } from './waits';

export type Ending = {
  status: StepEnding;
  error?: StepError;
  reason?: string;
  review?: Omit<Review, 'id'>;
  isUnstored?: true;
};

export type Action =
  | { type: 'none' }
  /** `until` is infinite when only a message can end the wait. */
  | { type: 'wait'; until: number }
  /** Evaluate `if`, render the inputs and call. */
  | { type: 'start' }
  /** A round has succeeded: evaluate `until`. */
  | { type: 'judge' }
  | { type: 'retry'; inputs: JsonObject; authoredHost?: string }
  /** The attempt was under way when its worker stopped, and is safe to run again. */
  | { type: 'continue'; attempt: Attempt }
  /** The same, but it must not run again. */
  | { type: 'cut-off' }
  | { type: 'stop-child'; child: ChildRun; stop: ChildRun['stop'] }
  /** An approval that was not given, or a wait that the run's stop has ended. */
  | { type: 'refuse'; failure: Failure; closing: ReviewClosing }
  | { type: 'heal'; attempt: Attempt; failure: Failure }
  /** An agent is to change the files before the retry. */
  | { type: 'repair'; repair: NonNullable<Remedy['repair']> }
  | { type: 'ask'; review: Omit<Review, 'id'> }
  | ({ type: 'end' } & Ending);

const DOUBT = 'The step was cut off, and may have taken effect.';

const STOPPED_WAITING: Action = {
  type: 'refuse',
  failure: { type: 'human.cancelled', message: 'The run stopped during the wait.', effect: 'none' },
  closing: { outcome: 'cancelled' },
};

/** What to do next for a step that has no call under way in this process. */
export function nextAction(state: RunState, id: string, now: number): Action {
  const step = stepOf(state, id);
  if (hasEnded(step.status) || state.unmet.get(id)) return { type: 'none' };

  const last = currentAttempts(step).at(-1);
  const stopped = isStopped(state, step);
  if (step.elements) {
    return nextOfParent(state, step, step.elements, stopped) ?? { type: 'end', ...endingOfStopped(state, step) };
  }
  if (step.review?.pause && !stopped) return { type: 'none' };
  const below = last?.child && childAction(state, step, last.child, stopped);
  if (below) return below;
  if (last && last.endedAt === undefined) {
    if (last.child)
      return stopped && last.child.status !== 'succeeded' ? STOPPED_WAITING : { type: 'continue', attempt: last };
    if (isApproval(step.definition)) return atGate(state, step, last, now);
    if (stopped && step.status !== 'running') return STOPPED_WAITING;
    const waiting = awaitedAction(step, last, now);
    if (waiting) return waiting;
    const isSafe = last.repeatable || step.awaited !== undefined || findEffect(last, RESULT_KEY);
    return isSafe && !stopped ? { type: 'continue', attempt: last } : { type: 'cut-off' };
  }
  if (last && !last.failure) return { type: 'end', status: 'succeeded' };
  if (stopped) return { type: 'end', ...endingOfStopped(state, step) };
  if (step.status === 'needs_review') return { type: 'none' };
  if (step.waitingUntil !== undefined && step.waitingUntil > now) return { type: 'wait', until: step.waitingUntil };
  const ruled = step.ruling && afterRuling(step, freshRuling(step));
  if (!last?.failure) return ruled ?? beforeStart(state, step);
  const action = ruled ?? afterFailure(step, last, last.failure);
  return (action.type === 'retry' && beforeRetry(step, last, last.failure)) || action;
}

/** A repair comes first, and one that changed nothing leaves nothing to try. */
function beforeRetry(step: StepState, attempt: Attempt, { message }: Failure): Action | undefined {
  const repair = appliedRemedy(step, attempt)?.repair;
  if (!repair || !attempt.heal) return undefined;
  const result = repairResultOf(attempt);
  if (!result) return { type: 'repair', repair };
  const title = dudOf(result, repair.agent);
  const error = { type: attempt.heal.errorType, message };
  return title === undefined
    ? undefined
    : { type: 'end', status: 'failed', error, review: { kind: 'failure', title, error } };
}

/** An approval's one call is under way for as long as it waits. */
function atGate(state: RunState, step: StepState, attempt: Attempt, now: number): Action {
  const refuse = (type: string, message: string, outcome: ReviewClosing['outcome']): Action => ({
    type: 'refuse',
    failure: { type, message, effect: 'none' },
    closing: { outcome },
  });
  const ruling = freshRuling(step);
  if (ruling?.action === 'reject') return refuse('human.rejected', byHand('Rejected', ruling), 'reject');
  if (isStopped(state, step)) return STOPPED_WAITING;
  if (!step.review) return { type: 'continue', attempt };
  const { expiresAt } = step.review;
  if (expiresAt === undefined) return { type: 'none' };
  if (expiresAt > now) return { type: 'wait', until: expiresAt };
  return refuse('human.expired', 'Nobody approved before the approval expired.', 'expired');
}

function afterRuling(step: StepState, ruling: Ruling | undefined): Action | undefined {
  if (ruling?.inputs) return { type: 'retry', inputs: ruling.inputs, authoredHost: ruling.authoredHost };
  if (ruling?.action === 'supply')
    return { type: 'end', status: 'succeeded', reason: byHand('Output supplied', ruling) };
  if (ruling?.action === 'skip') return { type: 'end', status: 'skipped', reason: byHand('Skipped', ruling) };
  const givesUp = ruling?.action === 'fail' || ruling?.action === 'reject';
  return givesUp && step.error ? { type: 'end', status: 'failed', error: step.error } : undefined;
}

function byHand(deed: string, { by, comment }: Ruling): string {
  return `${deed} by ${by}${comment ? `: ${comment}` : '.'}`;
}

export function isStopped({ stopping }: RunState, step: StepState): boolean {
  return stopping === 'force' || (stopping !== undefined && !step.definition.always);
}

export function endingOfStopped(state: RunState, step: StepState): Ending {
  if (state.stopping !== 'timeout') {
    const doubt = mayHaveTakenEffect(step) ? ` ${DOUBT}` : '';
    return { status: 'cancelled', reason: `The run was cancelled.${doubt}`, error: step.error };
  }
  if (step.startedAt !== undefined) return { status: 'failed', error: runTimeoutError(state) };
  return blockedEnding(state, step) ?? { status: 'cancelled', reason: 'The run timed out.' };
}

export function runTimeoutError(state: RunState): StepError {
  const { routine, callerSeconds } = state;
  if (callerSeconds !== undefined && timeLimitOf(state) === callerSeconds) {
    const message = `The run passed the ${formatDuration(callerSeconds * 1000)} that its caller had for it. Raise the "timeout" there if it needs longer.`;
    return { type: 'process.timeout', message };
  }
  return {
    type: 'process.timeout',
    message: `The run passed its time-out of ${routine.constraints.timeoutSeconds} s. Raise "constraints.timeout" if it needs longer.`,
  };
}

function blockedEnding(state: RunState, step: StepState): Ending | undefined {
  const blocker = blockerAbove(state, step);
  return blocker === undefined
    ? undefined
    : { status: 'blocked', reason: `Step "${blocker}" ${pastOf(state, blocker)}.` };
}

export function pastOf(state: RunState, blocker: string): string {
  return stepOf(state, blocker).status === 'cancelled' ? 'was cancelled' : 'failed';
}

function beforeStart(state: RunState, step: StepState): Action {
  if (step.definition.always) return { type: 'start' };
  const blocked = blockedEnding(state, step);
  if (blocked) return { type: 'end', ...blocked };
  const reason = reasonToSkip(state, step, (id) => stepOf(state, id).status === 'skipped');
  return reason ? { type: 'end', status: 'skipped', reason } : { type: 'start' };
}

export function reasonToSkip(state: RunState, step: StepState, isSkipped: (id: string) => boolean): string | undefined {
  const { always, dependencies } = step.definition;
  if (always || dependencies.length === 0) return undefined;
  const gate = dependencies.find(({ step }) => isSkipped(step) && isApproval(stepOf(state, step).definition));
  if (gate) return `The approval "${gate.step}" was skipped.`;
  return dependencies.every(({ step }) => isSkipped(step)) ? 'Every step that it depends on was skipped.' : undefined;
}

function afterFailure(step: StepState, attempt: Attempt, failure: Failure): Action {
  // A child has already healed what it could, and asked a person where it should.
  if (isApproval(step.definition) || (attempt.child && !step.definition.heal)) {
    return { type: 'end', status: 'failed', error: { type: failure.type ?? 'unknown', message: failure.message } };
  }
  if (failure.effect === 'unknown' && !attempt.repeatable) {
    const message = `${failure.message} It may or may not have taken effect, so it was not repeated.`;
    const title = `Did "${step.definition.id}" take effect?`;
    return { type: 'ask', review: { kind: 'failure', title, error: { type: 'outcome.unknown', message } } };
  }
  const { heal } = attempt;
  if (!heal) return { type: 'heal', attempt, failure };

  const message = mayHaveTakenEffect(step) ? `${failure.message} ${DOUBT}` : failure.message;
  const error = { type: heal.errorType, message };
  switch (heal.outcome) {
    case 'retry': {
      const inputs = applyPatch(attempt.inputs, heal.remedy.patch);
      // A repair or a stronger model is of no use unless the step starts over, and its `heal` key has allowed that.
      const startsOver = heal.remedy.repair !== undefined || heal.remedy.rung !== undefined;
      const mayRedo = !attempt.hasWritten || step.definition.idempotent || startsOver;
      if (mayRedo || wouldContinue(step, inputs)) {
        return { type: 'retry', inputs, authoredHost: heal.remedy.authoredHost ?? attempt.authoredHost };
      }
      const title = `Start "${step.definition.id}" over? It has run tools that write, and may run them again.`;
      return { type: 'ask', review: { kind: 'heal', title, error } };
    }
    case 'ask': {
      const title = `Retry "${step.definition.id}" with ${heal.remedy.action} ${heal.remedy.detail}?`;
      return { type: 'ask', review: { kind: 'heal', title, error } };
    }
    case 'propose':
      return { type: 'end', status: 'failed', error, review: { kind: 'heal', title: heal.reason, error } };
    case 'escalate':
      return { type: 'end', status: 'failed', error, review: { kind: 'failure', title: heal.reason, error } };
    case 'observe':
    case 'fail':
      return { type: 'end', status: 'failed', error };
  }
}
