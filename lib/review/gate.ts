import type { JsonObject } from '@/lib/json';
import { allBeneath, fileStepId } from '@/lib/run/elements';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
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
  const ids = new Set([fileStepId(id)]);
  for (const each of ids) for (const { step } of stepOf(state, each).definition.dependencies) ids.add(step);
  return [...ids].map((each) => stepOf(state, each)).flatMap((step) => [step, ...allBeneath(state, step)]);
}

/** To supply an output decides what follows as much as to edit the inputs does. */
export function editorsOf(steps: StepState[]): string[] {
  const edits = steps.flatMap(({ rulings }) =>
    rulings.filter(({ action }) => action === 'edit' || action === 'supply'),
  );
  return [...new Set(edits.map(({ by }) => by))];
}
