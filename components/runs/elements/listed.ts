import { elementsOf, isWithin, parseElementId } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';

/** The steps whose elements or rounds lead to this one, outermost first, and itself if it has any. */
export function parentsAround(state: RunState, step: StepState): StepState[] {
  const place = parseElementId(step.definition.id);
  const parent = place && state.steps.get(place.parent);
  return [...(parent ? parentsAround(state, parent) : []), ...(step.elements ? [step] : [])];
}

/** The element of `parent` that is the step `id`, or holds it as a round. */
export function elementToward(state: RunState, { definition }: StepState, id: string): StepState | undefined {
  if (id === definition.id || !isWithin(id, definition.id)) return undefined;
  return state.steps.get(id.slice(0, id.indexOf(']', definition.id.length) + 1));
}

/** The reducer replaces a step whenever one of its elements changes. */
const lastListed = new WeakMap<StepState, { status: string | undefined; listed: StepState[] }>();

/**
 * A step's elements as its list shows them: those with `status`, or else all, with the troubled ones first. The others
 * keep their order, so that rows do not jump about in a live run. Rounds are always all there, in order.
 */
export function listedElements(state: RunState, parent: StepState, status: string | undefined): StepState[] {
  const last = lastListed.get(parent);
  if (last && last.status === status) return last.listed;
  const all = elementsOf(state, parent);
  const listed = parent.elements?.kind === 'repeat' ? all : arrange(all, status);
  lastListed.set(parent, { status, listed });
  return listed;
}

function arrange(all: StepState[], status: string | undefined): StepState[] {
  if (status !== undefined) return all.filter((each) => each.status === status);
  const rankOf = (each: StepState): number => (each.status === 'failed' ? 0 : needsPerson(each) ? 1 : 2);
  return [0, 1, 2].flatMap((rank) => all.filter((each) => rankOf(each) === rank));
}

export function needsPerson({ status, review }: StepState): boolean {
  return status === 'needs_review' || (status === 'waiting' && review !== undefined);
}
