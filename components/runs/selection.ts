import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { isFatalFailure } from '@/lib/run/reducer';
import type { RunState, StepState } from '@/lib/run/state';
import { hasConversation } from './conversation/transcript';

/** Shared by the graph, the timeline, the inspector and the log, through the address. */
export interface Selection {
  step: StepState | undefined;
  attempt: number | undefined;
}

/**
 * Until a person chooses, the first step that needs them is selected, or else one in which a model is at work.
 * An empty `step` is the run itself.
 */
export function useSelection(state: RunState): Selection {
  const id = useSearchParam('step');
  const attempt = Number(useSearchParam('attempt')) || undefined;
  return { step: id === undefined ? (firstTrouble(state) ?? firstTalking(state)) : state.steps.get(id), attempt };
}

export function select(step: string | undefined, attempt?: number): void {
  setSearchParams({ step: step ?? '', attempt: attempt?.toString(), turn: undefined });
}

export function selectTurn(step: string, attempt: number, turn: string): void {
  setSearchParams({ step, attempt: String(attempt), tab: 'conversation', turn });
}

export function selectNeighbour(state: RunState, { step }: Selection, direction: 1 | -1): void {
  const { steps } = state.routine;
  const neighbour = steps[(step ? steps.indexOf(step.definition) : -1) + direction];
  if (neighbour) select(neighbour.id);
}

function firstTalking({ steps }: RunState): StepState | undefined {
  return [...steps.values()].find((step) => step.status === 'running' && hasConversation(step));
}

export function firstTrouble({ steps }: RunState): StepState | undefined {
  const all = [...steps.values()];
  return (
    all.find((step) => step.status === 'needs_review' || (step.status === 'waiting' && step.review)) ??
    all.filter(isFatalFailure).sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))[0]
  );
}
