import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { type RunState, type StepState, stepOf } from './state';
import { hasEnded, type StepStatus } from './status';

// An element of a `for_each`, or a round of a `repeat`, is a step of its own in the run's state: `fetch[3]`.
// With both keys each element repeats by itself, and `fetch[3][0]` is the first round of that element.

/** What a step knows of the elements or rounds beneath it. */
export interface Elements {
  kind: 'for_each' | 'repeat';
  count: number;
  /** How many of them have each status. */
  tally: Record<StepStatus, number>;
  /** The list of a `for_each`. On a page, a large one is a reference. */
  items?: Json;
}

export function elementId(parent: string, index: number): string {
  return `${parent}[${index}]`;
}

/** Nothing for a step of the file, whose id cannot hold a bracket. */
export function parseElementId(id: string): { parent: string; index: number } | undefined {
  const open = id.endsWith(']') ? id.lastIndexOf('[') : -1;
  return open < 0 ? undefined : { parent: id.slice(0, open), index: Number(id.slice(open + 1, -1)) };
}

export function isElementId(id: string): boolean {
  return id.endsWith(']');
}

/** The id of the step in the file: `fetch` for `fetch`, `fetch[3]` and `fetch[3][0]`. */
export function fileStepId(id: string): string {
  const open = id.indexOf('[');
  return open < 0 ? id : id.slice(0, open);
}

/** Whether `id` is that step, or an element or round of it. */
export function isWithin(id: string, step: string): boolean {
  return id === step || id.startsWith(`${step}[`);
}

/** Its calls are made by its elements or rounds. */
export function isParent({ forEach, repeat }: Step): boolean {
  return forEach !== undefined || repeat !== undefined;
}

/** The steps of the file, in its order. `state.steps` holds their elements too. */
export function fileSteps(state: RunState): StepState[] {
  return state.routine.steps.map(({ id }) => stepOf(state, id));
}

export function elementsOf(state: RunState, { definition, elements }: StepState): StepState[] {
  return Array.from({ length: elements?.count ?? 0 }, (_, index) => stepOf(state, elementId(definition.id, index)));
}

/** The elements of a step, each followed by its own rounds. */
export function allBeneath(state: RunState, step: StepState): StepState[] {
  return elementsOf(state, step).flatMap((element) =>
    element.elements ? [element, ...elementsOf(state, element)] : element,
  );
}

export function endedCount({ tally }: Elements): number {
  return tally.succeeded + tally.failed + tally.skipped + tally.cancelled + tally.blocked;
}

export function waitsForElements({ elements }: StepState): boolean {
  return elements !== undefined && endedCount(elements) < elements.count;
}

/** Where a failed or cancelled step went wrong: in some of its elements, or else in itself. */
export function culpritsOf(state: RunState, step: StepState): StepState[] {
  const culprits = elementsOf(state, step).filter(({ status }) => status === 'failed' || status === 'cancelled');
  return culprits.length > 0 && hasEnded(step.status) ? culprits.flatMap((each) => culpritsOf(state, each)) : [step];
}

/** The element of the list that a step, or a round of it, is called for. */
export function itemOf(state: RunState, id: string): Json | undefined {
  const place = parseElementId(id);
  if (!place) return undefined;
  const { items, kind } = stepOf(state, place.parent).elements ?? {};
  if (kind === 'repeat') return itemOf(state, place.parent);
  return Array.isArray(items) ? items[place.index] : undefined;
}

/** The step of the file that `id` belongs to, and then all that it depends on, however remotely. */
export function withUpstream(state: RunState, id: string): StepState[] {
  const ids = new Set([fileStepId(id)]);
  for (const each of ids) for (const { step } of stepOf(state, each).definition.dependencies) ids.add(step);
  return [...ids].map((each) => stepOf(state, each));
}
