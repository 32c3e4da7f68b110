import { type ChildNews, type ChildReview, type ChildRun, childOf, reviewsBelow } from '@/lib/run/children';
import { isFatalFailure } from '@/lib/run/reducer';
import { planResume } from '@/lib/run/resume';
import { type RunState, type StepState, stepOf, workedMs } from '@/lib/run/state';
import { hasEnded, isSettled, type RunStatus } from '@/lib/run/status';
import type { ChildMessage, Letter } from '../journal/journal';
import type { RunContext, StoredRun } from '../run-context';

/** Enough to tell a person where to look. The review queue has them all. */
const MAX_REVIEWS_TOLD = 20;

/** A child writes when it stops working, and when it goes on. `before` is its status when it was claimed. */
export function newsForParent({ id, parentId, parentStep }: StoredRun, before: RunStatus) {
  if (!parentId || !parentStep) return undefined;
  let seemsAtWork = !isSettled(before);
  return (state: RunState, isSettling: boolean): Letter | undefined => {
    if (seemsAtWork && !isSettled(state.status)) return undefined;
    // A settle may be refused, and its letter with it.
    seemsAtWork ||= !isSettling;
    return { to: parentId, message: { type: 'child', step: parentStep, news: newsOf(id, state) } };
  };
}

function newsOf(id: string, state: RunState): ChildNews {
  const { status, costUsd, hasUnknownCost, unpricedTokens, error } = state;
  const isParked = isSettled(status) && !hasEnded(status);
  return {
    ...{ id, routine: state.routine.name, status, costUsd, hasUnknownCost, unpricedTokens, error },
    workedMs: workedMs(state, state.lastEventAt),
    reviews: isParked
      ? [...state.steps.values()].flatMap((step) => reviewsOf(id, step)).slice(0, MAX_REVIEWS_TOLD)
      : [],
  };
}

function reviewsOf(run: string, step: StepState): ChildReview[] {
  if (!step.review) return reviewsBelow(step);
  const { id, kind, title, pause, error } = step.review;
  return [{ id, kind, title, pause, run, step: step.definition.id, error_type: error?.type }];
}

export function receiveNews({ state, recorder }: RunContext, { step: id, news }: ChildMessage): void {
  const known = childOf(stepOf(state, id), news.id);
  if (!known) return;
  const stop = hasEnded(news.status) ? undefined : known.stop;
  recorder.record({ type: 'child.changed', step: id, child: { ...news, parentWorkedMs: known.parentWorkedMs, stop } });
}

/** The steps to reopen because a person has resumed the child that failed one of them. */
export function revivedBy(state: RunState, id: string): string[] {
  const step = state.steps.get(id);
  const { child, output } = step?.attempts.at(-1) ?? {};
  const isRevived = child && output === undefined && (!hasEnded(child.status) || child.status === 'succeeded');
  if (!step || !isRevived || state.isCancelled || !isFatalFailure(step)) return [];
  const plan = planResume(state, [id]);
  return plan.refusal === undefined ? plan.steps : [];
}

export async function stopChild(run: RunContext, step: string, child: ChildRun, stop: ChildRun['stop']): Promise<void> {
  const isUnborn = child.status === 'queued' && !(await run.engine.children?.read(child.id));
  // News may have come meanwhile.
  const latest = childOf(stepOf(run.state, step), child.id) ?? child;
  if (hasEnded(latest.status)) return;
  if (!isUnborn) cancelChild(run, latest);
  const changed: ChildRun = { ...latest, stop, status: isUnborn ? 'cancelled' : latest.status };
  run.recorder.record({ type: 'child.changed', step, child: changed });
}

export function cancelChild({ recorder, snapshot }: RunContext, child: ChildRun | undefined): void {
  if (child && !hasEnded(child.status)) recorder.post(child.id, { type: 'cancel', by: snapshot.routine.name });
}
