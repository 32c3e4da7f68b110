import { isApproval, questionOf } from '@/lib/review/approval';
import { reopenedBy, skippedWith, waitingRemedy } from '@/lib/review/choices';
import { formOf } from '@/lib/review/pauses';
import type { StepCase } from '@/lib/review/review';
import { culpritsOf, fileStepId, isParent } from '@/lib/run/elements';
import { currentAttempts, mayHaveTakenEffect, outputOf, type RunState, stepOf } from '@/lib/run/state';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';

/** What a decision on a step rests on. The rest of a case moves with the run, and decides nothing. */
type Shown = Omit<StepCase, 'run' | 'routine' | 'run_status' | 'step_status' | 'seen' | 'log'>;

export function shownOf(state: RunState, id: string): Shown {
  const step = stepOf(state, id);
  const last = currentAttempts(step).at(-1);
  const agent = state.routine.agents[step.definition.agent];
  const hasRun = (other: string): boolean =>
    fileStepId(other) !== fileStepId(id) && stepOf(state, other).startedAt !== undefined;
  const isGate = isApproval(step.definition);
  const { pause, title = '' } = step.review ?? {};
  const raise = pause?.type === 'budget' ? { title, details: null, form: formOf(pause) } : null;
  return {
    step: id,
    error: step.error ?? null,
    diagnosis: last?.heal ?? null,
    remedy: waitingRemedy(step) ?? null,
    may_have_taken_effect: pause ? pause.type === 'cut-off' : culpritsOf(state, step).some(mayHaveTakenEffect),
    tried: step.attempts.map(({ number, failure = null, heal = null }) => ({ number, failure, heal })),
    inputs: last?.inputs ?? null,
    output: outputOf(step) ?? null,
    agent: {
      name: step.definition.agent,
      kind: agent?.kind ?? 'built-in',
      input_schema: agent?.inputSchema ?? null,
      output_schema: isParent(step.definition) ? { type: 'array' } : (agent?.outputSchema ?? null),
    },
    pause: pause ?? null,
    approval: isGate && last ? questionOf(last.inputs) : raise,
    repeats: reopenedBy(state, id, 'retry').filter(hasRun),
    skips: isGate || pause ? [] : skippedWith(state, id),
  };
}

export function hashOf(...shown: unknown[]): string {
  return sha256(JSON.stringify(shown));
}

/** With the run and the review in it, a hash fits no other question, even one that reads the same. */
export function hashOfStep(run: string, state: RunState, id: string): string {
  return hashOf(run, stepOf(state, id).review?.id, shownOf(state, id));
}

/** `given` is the hash that the person was shown. Without one, they decide on what there is now. */
export function assertUnchanged(given: string | undefined, present: string): void {
  if (given === undefined || given === present) return;
  throw new UserError('conflict', 'This has changed since you saw it, so nothing was decided. Look at it again.');
}
