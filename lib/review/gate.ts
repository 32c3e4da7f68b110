import type { JsonObject } from '@/lib/json';
import { allBeneath, withUpstream } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';
import { approversIn } from './approval';

/** Who must pass an approval that not just any one operator may. */
export interface Gate {
  approvers: string[];
  quorum: number;
  /** Who changed a step before it in this run. Empty unless it names approvers. */
  editors: string[];
}

export function gateOf(state: RunState, id: string, inputs: JsonObject): Gate | undefined {
  const approvers = approversIn(inputs.approvers);
  const quorum = Number(inputs.quorum ?? 1);
  if (approvers.length === 0 && quorum === 1) return undefined;
  return { approvers, quorum, editors: approvers.length > 0 ? editorsOf(stepsLeadingTo(state, id)) : [] };
}

/** The step, all that it depends on however remotely, and their elements. */
export function stepsLeadingTo(state: RunState, id: string): StepState[] {
  return withUpstream(state, id).flatMap((step) => [step, ...allBeneath(state, step)]);
}

/** To supply an output decides what follows as much as to edit the inputs does. */
export function editorsOf(steps: StepState[]): string[] {
  const edits = steps.flatMap(({ rulings }) =>
    rulings.filter(({ action }) => action === 'edit' || action === 'supply'),
  );
  return [...new Set(edits.map(({ by }) => by))];
}
