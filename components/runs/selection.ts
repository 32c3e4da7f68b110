import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { culpritsOf, isElementId, parseElementId } from '@/lib/run/elements';
import { isFatalFailure } from '@/lib/run/reducer';
import type { RunState, StepState } from '@/lib/run/state';
import { hasConversation } from './conversation/transcript';
import { listedElements, needsPerson } from './elements/listed';

/** Shared by the graph, the timeline, the inspector and the log, through the address. */
export interface Selection {
  step: StepState | undefined;
  attempt: number | undefined;
  /** Narrows the list of a fan-out's elements. */
  elementStatus: string | undefined;
}

/**
 * Until a person chooses, the first step that needs them is selected, or else one in which a model is at work.
 * An empty `step` is the run itself.
 */
export function useSelection(state: RunState): Selection {
  const id = useSearchParam('step');
  const attempt = Number(useSearchParam('attempt')) || undefined;
  const step = id === undefined ? (firstTrouble(state) ?? firstTalking(state)) : state.steps.get(id);
  return { step, attempt, elementStatus: useSearchParam('elements') };
}

export function select(step: string | undefined, attempt?: number): void {
  // A filter belongs to one fan-out.
  const isElsewhere = !isElementId(step ?? '');
  setSearchParams({
    step: step ?? '',
    attempt: attempt?.toString(),
    turn: undefined,
    ...(isElsewhere && { elements: undefined }),
  });
}

export function selectTurn(step: string, attempt: number, turn: string): void {
  setSearchParams({ step, attempt: String(attempt), tab: 'conversation', turn });
}

/** From an element it is the next in its list. Before the first comes its step. */
export function selectNeighbour(state: RunState, { step, elementStatus }: Selection, direction: 1 | -1): void {
  const parent = state.steps.get(parseElementId(step?.definition.id ?? '')?.parent ?? '');
  const steps = parent
    ? [parent, ...listedElements(state, parent, elementStatus)].map(({ definition }) => definition)
    : state.routine.steps;
  const neighbour = steps[Math.max(step ? steps.indexOf(step.definition) : -1, parent ? 0 : -1) + direction];
  if (neighbour) select(neighbour.id);
}

function firstTalking({ steps }: RunState): StepState | undefined {
  return [...steps.values()].find((step) => step.status === 'running' && hasConversation(step));
}

export function firstTrouble(state: RunState): StepState | undefined {
  const all = [...state.steps.values()];
  const [failed] = all.filter(isFatalFailure).sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
  return all.find((step) => !step.elements && needsPerson(step)) ?? (failed && culpritsOf(state, failed)[0]);
}
