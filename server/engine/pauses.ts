import type { Decision } from '@/lib/review/decision';
import type { Review } from '@/lib/run/events';
import type { StepError } from '@/lib/run/failure';
import type { Pause, PauseAnswer } from '@/lib/run/pause';
import { closeReview } from './reviews';
import type { RunContext } from './run-context';

export type PauseReview = Omit<Review, 'id'> & { pause: Pause };

/** How a step fails that would wait, in a run that cannot. */
export function errorWithoutPerson({ error, title }: PauseReview): StepError {
  if (error) return error;
  const message = `A tool call needs a person, and in this run nobody can be asked: ${title}\nAllow it under "permissions", or run the routine without --local.`;
  return { type: 'human.review_required', message };
}

/** Lets a paused call go on. A budget is the whole run's, so raising it frees every step that waits for it. */
export function answerPause(
  run: RunContext,
  step: string,
  pause: Pause,
  decision: Decision,
  sender: Pick<PauseAnswer, 'by' | 'comment' | 'ticket'>,
): void {
  const { action } = decision;
  const asked = pause.type === 'budget' ? { raised: raiseOf(pause, decision) } : subjectOf(pause);
  for (const [id, { review }] of run.state.steps) {
    const isAlike = pause.type === 'budget' && review?.pause?.type === 'budget' && review.pause.unit === pause.unit;
    if (!review || (id !== step && !isAlike)) continue;
    closeReview(run, id, { outcome: action, by: sender.by, comment: sender.comment });
    const answer = { review: review.id, pause: pause.type, action, ...sender, ...asked };
    run.recorder.record({ type: 'pause.answered', step: id, answer });
  }
}

function raiseOf(
  { unit, suggested, run }: Extract<Pause, { type: 'budget' }>,
  decision: Decision,
): PauseAnswer['raised'] {
  const given = decision.action === 'approve' ? decision.values?.[unit] : undefined;
  return { unit, limit: typeof given === 'number' ? given : suggested, ...(run && { run }) };
}

function subjectOf(pause: Exclude<Pause, { type: 'budget' }>): Pick<PauseAnswer, 'key' | 'digest'> {
  return pause.type === 'tool' ? { key: pause.key, digest: pause.digest } : { key: pause.key };
}
