import { isApproval } from '@/lib/review/approval';
import { nameSome } from '@/lib/words';
import { type Elements, elementId, elementsOf, waitsForElements } from './elements';
import type { StepError } from './failure';
import type { Action } from './next';
import { type RunState, type StepState, stepOf } from './state';

/** What a step does about its elements or rounds. Nothing is returned where the run's stop decides how it ends. */
export function nextOfParent(
  state: RunState,
  step: StepState,
  elements: Elements,
  isStopped: boolean,
): Action | undefined {
  const { kind, count, tally } = elements;
  if (waitsForElements(step)) return { type: 'none' };
  if (isStopped && tally.failed + tally.cancelled > 0) return undefined;
  if (tally.failed > 0) return { type: 'end', status: 'failed', error: errorOf(state, step, elements) };
  // Only a part of a cancelled run was resumed.
  if (tally.cancelled > 0) return { type: 'end', status: 'cancelled', reason: 'The run was cancelled.' };
  if (kind === 'repeat') {
    const round = stepOf(state, elementId(step.definition.id, count - 1));
    return round.status === 'skipped' ? { type: 'end', status: 'skipped', reason: round.reason } : { type: 'judge' };
  }
  // Success would open the gate with nobody's approval.
  if (isApproval(step.definition) && tally.succeeded === 0) {
    return { type: 'end', status: 'skipped', reason: 'There was nothing to approve.' };
  }
  return { type: 'end', status: 'succeeded' };
}

function errorOf(state: RunState, step: StepState, { kind, count }: Elements): StepError {
  const failed = elementsOf(state, step).filter(({ status }) => status === 'failed');
  const [first] = failed as [StepState];
  const { type, message } = first.error ?? { type: 'unknown', message: '' };
  if (kind === 'repeat') return { type, message: `${first.definition.id}: ${message}` };
  const which = failed.length > 1 ? ` (${nameSteps(failed)})` : '';
  return { type, message: `${failed.length} of ${count} elements failed${which}. ${first.definition.id}: ${message}` };
}

export function nameSteps(steps: StepState[]): string {
  return nameSome(steps.map(({ definition }) => definition.id));
}
