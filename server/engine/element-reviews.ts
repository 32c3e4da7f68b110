import { allBeneath } from '@/lib/run/elements';
import { stepOf } from '@/lib/run/state';
import { openReview } from './reviews';
import type { RunContext } from './run-context';

/** The most reviews that the failures of one step's elements put in the queue. */
export const MAX_ELEMENT_REVIEWS = 10;

/** Once a step has failed, opens the reviews that its elements held back: one each, or one for all if they are many. */
export function openElementReviews(run: RunContext, id: string): void {
  const step = stepOf(run.state, id);
  const beneath = allBeneath(run.state, step);
  const held = beneath.flatMap(({ definition, heldReview }) => (heldReview ? { id: definition.id, heldReview } : []));
  if (held.length + beneath.filter(({ review }) => review).length <= MAX_ELEMENT_REVIEWS) {
    for (const each of held) openReview(run, each.id, each.heldReview, false);
  } else if (held[0]) {
    const { tally, count } = step.elements ?? {};
    const title = `${tally?.failed} of ${count} elements failed. ${held[0].id}: ${held[0].heldReview.title}`;
    openReview(run, id, { kind: 'failure', title, error: step.error }, false);
  }
}
