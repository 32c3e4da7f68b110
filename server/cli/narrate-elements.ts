import { endedCount, fileStepId, isElementId } from '@/lib/run/elements';
import type { RunEvent } from '@/lib/run/events';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';

const MAX_FAILURES_TOLD = 5;
const MAX_LOGS_TOLD = 20;
const MILESTONES = 4;
/** A shorter list is over before a milestone is of use. */
const MIN_FOR_MILESTONES = 100;

type StepEvent = Extract<RunEvent, { step: string }>;

/** Whether only `--debug` tells it: a fan-out says how far it is, and not what each element does. */
export function isDetail(event: StepEvent, state: RunState): boolean {
  if (!isElementId(event.step)) return false;
  const parent = stepOf(state, fileStepId(event.step));
  // One that its step passed on was told for the step.
  if (event.type === 'step.decided') return event.ruling.ticket === parent.ruling?.ticket;
  if (event.type !== 'step.ended') return event.type === 'call.started' || event.type === 'step.repeated';
  const { tally, kind } = parent.elements ?? {};
  const isRound = kind === 'repeat' || event.step.includes('][');
  return event.status !== 'failed' || isRound || (tally?.failed ?? 0) > MAX_FAILURES_TOLD;
}

/** Whether a step is one of so many elements that their logs would bury the progress. */
export function isInLongList(state: RunState, id: string): boolean {
  const elements = isElementId(id) ? state.steps.get(fileStepId(id))?.elements : undefined;
  return elements?.kind === 'for_each' && elements.count > MAX_LOGS_TOLD;
}

/** For a pipe, where nothing else shows that a long fan-out moves. */
export function milestoneOf(event: StepEvent, state: RunState): string | undefined {
  if (event.type !== 'step.ended' || !isElementId(event.step) || event.step.includes('][')) return undefined;
  const parent = stepOf(state, fileStepId(event.step));
  const { elements } = parent;
  if (!elements || elements.count < MIN_FOR_MILESTONES || state.stopping) return undefined;
  const ended = endedCount(elements);
  return ended < elements.count && ended % Math.ceil(elements.count / MILESTONES) === 0 ? headwayOf(parent) : undefined;
}

export function headwayOf({ elements, definition }: StepState): string | undefined {
  if (!elements) return undefined;
  const { kind, count, tally } = elements;
  if (kind === 'repeat') return `round ${count} of at most ${definition.repeat?.max}`;
  return `${endedCount(elements)} of ${count} elements done${tally.failed > 0 ? `, ${tally.failed} failed` : ''}`;
}
