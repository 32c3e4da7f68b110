import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { allBeneath, type Elements, elementId, elementsOf, parseElementId } from './elements';
import type { RunEvent } from './events';
import { outputOf, type RunState, type StepState, stepOf } from './state';
import { hasEnded, type StepStatus } from './status';

// The reducer's part for elements. What happens to one element costs the same however many there are.

type Growth = Extract<RunEvent, { type: 'step.expanded' | 'step.repeated' }>;

const NO_ELEMENTS: Elements['tally'] = {
  pending: 0,
  running: 0,
  waiting: 0,
  needs_review: 0,
  succeeded: 0,
  failed: 0,
  skipped: 0,
  blocked: 0,
  cancelled: 0,
};

/** Makes the elements of a list, or the next round, and returns their parent. */
export function withNewElements(state: RunState, parent: StepState, event: Growth): StepState {
  const { count: first, tally } = parent.elements ?? { count: 0, tally: NO_ELEMENTS };
  const list = event.type === 'step.expanded' ? event : undefined;
  const count = list ? list.count : first + 1;
  for (let index = first; index < count; index++) {
    const definition = definitionAt(parent.definition, index, list?.agents?.[index]);
    // Attempts are numbered on, since logs and heals are kept by that number.
    const { attempts = [], rulings = [] } = state.retired.get(definition.id) ?? {};
    state.retired.delete(definition.id);
    state.steps.set(definition.id, {
      definition,
      status: 'pending',
      attempts,
      earlierAttempts: attempts.length,
      startsOver: attempts.length > 0 || undefined,
      rulings,
      changedAt: state.eventCount,
    });
  }
  const elements: Elements = {
    kind: list ? 'for_each' : 'repeat',
    count,
    tally: { ...tally, pending: tally.pending + count - first },
    items: list?.items,
  };
  return { ...parent, status: 'running', startedAt: parent.startedAt ?? event.at, elements };
}

function definitionAt(parent: Step, index: number, agent: string | undefined): Step {
  const { forEach } = parent;
  return {
    ...parent,
    id: elementId(parent.id, index),
    agent: agent ?? parent.agent,
    idempotent: forEach?.agents?.find(({ name }) => name === agent)?.idempotent ?? parent.idempotent,
    dependencies: [],
    if: forEach?.filters ? parent.if : undefined,
    forEach: undefined,
    repeat: forEach && parent.repeat,
  };
}

/** Tells the steps above an element that it has changed. `to` is absent when it is gone. */
export function tellParent(state: RunState, id: string, from: StepStatus, to: StepStatus | undefined): void {
  const place = parseElementId(id);
  const parent = place && state.steps.get(place.parent);
  if (!place || !parent?.elements) return;
  const tally = { ...parent.elements.tally };
  tally[from]--;
  if (to) tally[to]++;
  const elements = { ...parent.elements, tally, count: parent.elements.count - (to ? 0 : 1) };
  const status = statusOver(parent.status, tally);
  state.steps.set(place.parent, { ...parent, elements, status, changedAt: state.eventCount });
  tellParent(state, place.parent, parent.status, status);
}

function statusOver(status: StepStatus, { running, needs_review, waiting }: Elements['tally']): StepStatus {
  if (hasEnded(status)) return status;
  if (running > 0) return 'running';
  if (needs_review > 0) return 'needs_review';
  if (waiting > 0) return 'waiting';
  // One that was resumed has yet to get its turn.
  return status === 'pending' ? status : 'running';
}

/** In order, with null in the place of each one that did not succeed. */
export function gatherOutputs(state: RunState, parent: StepState): Json[] {
  return elementsOf(state, parent).map((each) => (each.status === 'succeeded' ? (outputOf(each) ?? null) : null));
}

/** The steps that keep their elements when `ids` start afresh, since some of those elements are among them. */
export function keptParents(ids: Iterable<string>): Set<string> {
  return new Set([...ids].flatMap((id) => parseElementId(id)?.parent ?? []));
}

/** The elements that are given up when `ids` start afresh: those of a step that starts over, and later rounds. */
export function retiredWith(state: RunState, ids: string[]): StepState[] {
  const kept = keptParents(ids);
  return ids.flatMap((id) => {
    const own = kept.has(id) ? [] : allBeneath(state, stepOf(state, id));
    const place = parseElementId(id);
    const parent = place && stepOf(state, place.parent);
    return parent?.elements?.kind === 'repeat' ? elementsOf(state, parent).slice((place?.index ?? 0) + 1) : own;
  });
}

export function retire(state: RunState, element: StepState): void {
  const { id } = element.definition;
  tellParent(state, id, stepOf(state, id).status, undefined);
  state.steps.delete(id);
  state.retired.set(id, { ...element, changedAt: state.eventCount });
}
