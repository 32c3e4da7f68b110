import type { Review } from './events';
import type { StepError } from './failure';
import type { Action } from './next';
import type { Attempt, RunState, StepState } from './state';
import { hasEnded, isSettled, type RunStatus } from './status';

/** An open review in a run below. */
export interface ChildReview extends Pick<Review, 'id' | 'kind' | 'title' | 'pause'> {
  run: string;
  /** The steps that lead to it, with `/` between them. */
  step: string;
  error_type?: string;
}

/** What a child run tells its parent. The figures include the child's own children. */
export interface ChildNews {
  id: string;
  routine: string;
  status: RunStatus;
  costUsd: number;
  hasUnknownCost: boolean;
  unpricedTokens: number;
  /** Since it was started or resumed. */
  workedMs: number;
  error?: StepError;
  reviews?: ChildReview[];
}

/** The run that a call of a routine started, as its parent last heard of it. */
export interface ChildRun extends ChildNews {
  /** How long the parent had worked when it started or resumed the child. */
  parentWorkedMs: number;
  /** It ended badly under an earlier attempt, and this one has still to resume it. */
  needsResume?: boolean;
  /** The cancel that it has been sent. */
  stop?: 'cancel' | 'force';
}

export function isChildAtWork({ attempts, status }: StepState): boolean {
  const child = attempts.at(-1)?.child;
  return child !== undefined && !isSettled(child.status) && !hasEnded(status);
}

/** A step does not end before its child has, so the child's clean-up comes before the parent's. */
export function childAction(state: RunState, step: StepState, child: ChildRun, isStopped: boolean): Action | undefined {
  if (hasEnded(child.status)) return undefined;
  const stop = state.stopping === 'force' ? 'force' : 'cancel';
  if (isStopped && child.stop !== stop) return { type: 'stop-child', child, stop };
  // With no word from it yet, its start may have been cut off. Starting it again is harmless.
  const mayBeUnborn = !isStopped && step.awaited === undefined && child.status === 'queued';
  const isCalling = step.attempts.at(-1)?.endedAt === undefined;
  if (isCalling ? mayBeUnborn : !isStopped) return undefined;
  return { type: 'wait', until: Number.POSITIVE_INFINITY };
}

/** News belongs to the last attempt that had this child, or else to the one that starts it. */
function holderOf({ attempts }: StepState, id: string): number {
  const index = attempts.findLastIndex(({ child }) => child?.id === id);
  return index < 0 ? attempts.length - 1 : index;
}

export function childOf(step: StepState, id: string): ChildRun | undefined {
  const child = step.attempts[holderOf(step, id)]?.child;
  return child?.id === id ? child : undefined;
}

export function withChild(step: StepState, child: ChildRun): StepState {
  const index = holderOf(step, child.id);
  const attempt = { ...(step.attempts[index] as Attempt), child };
  const changed = { ...step, attempts: step.attempts.with(index, attempt) };
  if (attempt.endedAt !== undefined) return changed;
  const isParked = isSettled(child.status) && !hasEnded(child.status);
  return { ...changed, status: isParked ? 'waiting' : 'running' };
}

/** Adds what the child has spent since the last news, so that it counts once however often it is resumed. */
export function accountChild(state: RunState, before: StepState, child: ChildRun, at: number): void {
  const known = childOf(before, child.id);
  const [usd, tokens] = [child.costUsd - (known?.costUsd ?? 0), child.unpricedTokens - (known?.unpricedTokens ?? 0)];
  state.costUsd += usd;
  state.unpricedTokens += tokens;
  state.hasUnknownCost ||= child.hasUnknownCost;
  state.spentBelow = { max_cost: state.spentBelow.max_cost + usd, max_tokens: state.spentBelow.max_tokens + tokens };
  // A parent that was put down did not see the time pass.
  if (before.attempts[holderOf(before, child.id)]?.endedAt !== undefined) return;
  const { work } = state;
  const seenMs = work.earlierMs + (work.calls > 0 ? at - work.since : 0);
  work.earlierMs += Math.max(0, child.parentWorkedMs + child.workedMs - seenMs);
}

/** The child as the attempt has it that goes on with it. */
export function inheritedChild(child: ChildRun): ChildRun {
  return { ...child, parentWorkedMs: 0, needsResume: child.status === 'failed' || child.status === 'cancelled' };
}

/** Each child of the step once, as it was last heard of. */
export function childrenOf({ attempts }: Pick<StepState, 'attempts'>): ChildRun[] {
  return [...new Map(attempts.flatMap(({ child }) => (child ? [[child.id, child] as const] : []))).values()];
}

/** The reviews below a step that hold it up. */
export function reviewsBelow({ attempts, definition, status }: StepState): ChildReview[] {
  const reviews = status === 'waiting' ? (attempts.at(-1)?.child?.reviews ?? []) : [];
  return reviews.map((review) => ({ ...review, step: `${definition.id}/${review.step}` }));
}

/** How a run parks whose steps have nothing to do for now. While a child works, so does its parent. */
export function parkedStatus(steps: StepState[]): 'running' | 'waiting' | 'needs_review' {
  if (steps.some(isChildAtWork)) return 'running';
  const needsReview = ({ status, attempts }: StepState): boolean =>
    status === 'needs_review' || (status === 'waiting' && attempts.at(-1)?.child?.status === 'needs_review');
  return steps.some(needsReview) ? 'needs_review' : 'waiting';
}
