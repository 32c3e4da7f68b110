import { type JsonObject, textOf } from '@/lib/json';
import { expirySeconds, questionOf } from '@/lib/review/approval';
import { gateOf } from '@/lib/review/gate';
import type { Review, ReviewClosing } from '@/lib/run/events';
import type { Pause } from '@/lib/run/pause';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { clip } from '@/lib/words';
import { maskText, type RunContext } from './run-context';

const MAX_TITLE_LENGTH = 300;

/** A budget is the whole run's, so the steps that wait for it share one review. This finds one of them, other than `step`. */
export function alsoWaiting(state: RunState, step: string, pause: Pause | undefined): StepState | undefined {
  if (pause?.type !== 'budget') return undefined;
  for (const [id, other] of state.steps) {
    const its = other.review?.pause;
    if (id !== step && its?.type === 'budget' && its.unit === pause.unit && its.run === pause.run) return other;
  }
  return undefined;
}

export function openReview(run: RunContext, step: string, review: Omit<Review, 'id'>, parks: boolean): void {
  const shared = alsoWaiting(run.state, step, review.pause)?.review;
  if (shared) {
    run.recorder.record({ type: 'review.opened', step, review: shared, parks, joins: true });
    return;
  }
  const id = `${run.id}-${run.state.eventCount}`;
  // A title goes into lists, and into a column that refuses U+0000.
  const line = maskText(run, review.title).replace(/[\s\0]+/g, ' ');
  const title = clip(line, MAX_TITLE_LENGTH).trim();
  run.recorder.record({ type: 'review.opened', step, review: { ...review, id, title }, parks });
}

export function closeReview({ state, recorder }: RunContext, step: string, closing: ReviewClosing): void {
  const { review } = stepOf(state, step);
  if (!review) return;
  const passesTo = alsoWaiting(state, step, review.pause)?.definition.id;
  recorder.record({ type: 'review.closed', step, id: review.id, ...closing, ...(passesTo && { passesTo }) });
}

export function askForApproval(run: RunContext, step: string, inputs: JsonObject): void {
  const seconds = inputs.expires === undefined ? undefined : expirySeconds(inputs.expires);
  const expiresAt = seconds && run.engine.clock.now() + Math.ceil(seconds * 1000);
  // Like a title, the names go into lists, and into a column that refuses U+0000.
  const approvers = [inputs.approvers ?? []]
    .flat()
    .map((name) => maskText(run, textOf(name)).replaceAll('\0', '\uFFFD').toWellFormed());
  const gate = gateOf(run.state, step, { ...inputs, approvers });
  openReview(run, step, { kind: 'approval', title: questionOf(inputs).title, expiresAt, gate }, true);
}
