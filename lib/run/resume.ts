import { isApproval } from '@/lib/review/approval';
import { didYouMean } from '@/lib/routine/suggest';
import { keptParents } from './element-changes';
import { culpritsOf, fileSteps, isElementId } from './elements';
import { withDescendants } from './graph';
import { pastOf } from './next';
import { nameSteps } from './next-of-parent';
import { blockerAbove, haveAllEnded, isFatalFailure } from './reducer';
import { reopenedFrom, touchedBy } from './reopening';
import { mayHaveTakenEffect, type RunState, type StepState, stepOf } from './state';

export type ResumePlan = { steps: string[]; refusal?: undefined } | { refusal: string };

/**
 * The steps that start afresh when a person resumes a run: those named in `from` or, with none named, those that
 * failed or were cancelled; and all their descendants. A step that may have taken effect must be named, and so
 * must a rejected approval. Of a step with elements, only those that failed run again, unless the step is named.
 */
export function planResume(state: RunState, from: string[]): ResumePlan {
  const unknown = from.find((id) => !state.steps.has(id));
  if (unknown) return { refusal: `The run has no step "${unknown}".${didYouMean(unknown, state.steps.keys())}` };

  const all = fileSteps(state);
  const isOver = haveAllEnded(state);
  const halted = isOver ? all.filter((step) => step.status === 'cancelled' || isFatalFailure(step)) : [];
  const stopped = from.length > 0 ? [] : halted.flatMap((step) => culpritsOf(state, step));
  const roots = from.length > 0 ? from : stopped.filter((step) => !isRejected(step)).map(idOf);
  const steps = reopenedFrom(state, roots);
  const reopened = new Set(touchedBy(state, steps));

  const isInQuestion = (step: StepState): boolean => reopened.has(idOf(step)) || state.status === 'needs_review';
  const doubtful =
    from.length > 0 ? [] : [...state.steps.values()].filter((step) => mayHaveTakenEffect(step) && isInQuestion(step));
  if (doubtful[0]) {
    const id = idOf(doubtful[0]);
    const alike = doubtful.slice(1).filter((step) => isElementId(idOf(step)));
    const more = alike.length > 0 ? ` The same holds for ${nameSteps(alike)}.` : '';
    return {
      refusal: `Step "${id}" was cut off and may have taken effect. Check that, then resume from "${id}" to run it again.${more}`,
    };
  }

  const kept = keptParents(steps);
  for (const id of reopened) {
    if (stepOf(state, id).status === 'running' && !kept.has(id)) {
      return { refusal: `Step "${id}" is still running. Wait for it, or cancel the run first.` };
    }
  }
  for (const id of from) {
    const step = stepOf(state, id);
    const blocker = step.definition.always ? undefined : blockerAbove(state, step);
    if (blocker && !reopened.has(blocker)) {
      return {
        refusal: `Step "${id}" waits for "${blocker}", which ${pastOf(state, blocker)}. Resume from "${blocker}".`,
      };
    }
  }
  for (const gate of all.filter((step) => isShut(step) && !reopened.has(idOf(step)))) {
    const behind = withDescendants(state.graph, [idOf(gate)]);
    const past = from.find((id) => behind.has(id) && stepOf(state, id).startedAt === undefined);
    if (past) return { refusal: `Step "${past}" waits for the approval "${idOf(gate)}", which has not been given.` };
  }
  if (reopened.size === 0 && isOver) {
    const gate = stopped.find(isRejected);
    if (gate)
      return { refusal: `The approval "${idOf(gate)}" was rejected. To ask again, resume from "${idOf(gate)}".` };
    return { refusal: 'No step of this run failed. To run a step again, name the step to resume from.' };
  }
  return { steps };
}

function isShut({ definition, status }: StepState): boolean {
  return isApproval(definition) && (status === 'waiting' || status === 'skipped');
}

function isRejected({ definition, ruling }: StepState): boolean {
  return isApproval(definition) && ruling?.action === 'reject';
}

function idOf(step: StepState): string {
  return step.definition.id;
}
