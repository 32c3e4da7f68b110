import { elementsOf, parseElementId } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';

/** The steps whose elements or rounds lead to this one, outermost first, and itself if it has any. */
export function parentsAround(state: RunState, step: StepState): StepState[] {
  const place = parseElementId(step.definition.id);
  const parent = place && state.steps.get(place.parent);
  return [...(parent ? parentsAround(state, parent) : []), ...(step.elements ? [step] : [])];
}

/**
 * A step's elements as its list shows them: those with `status`, or else all, with the troubled ones first. The others
 * keep their order, so that rows do not jump about in a live run. Rounds are always all there, in order.
 */
export function listedElements(state: RunState, parent: StepState, status: string | undefined): StepState[] {
  const all = elementsOf(state, parent);
  if (parent.elements?.kind === 'repeat') return all;
  if (status !== undefined) return all.filter((each) => each.status === status);
  const rankOf = (each: StepState): number => (each.status === 'failed' ? 0 : needsPerson(each) ? 1 : 2);
  return [0, 1, 2].flatMap((rank) => all.filter((each) => rankOf(each) === rank));
}

export function needsPerson({ status, review }: StepState): boolean {
  return status === 'needs_review' || (status === 'waiting' && review !== undefined);
}
