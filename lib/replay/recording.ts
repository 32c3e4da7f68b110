import { appliedRemedy } from '@/lib/heal/applied';
import type { Json } from '@/lib/json';
import { isParent } from '@/lib/run/elements';
import type { Failure } from '@/lib/run/failure';
import { type Attempt, currentAttempts, freshRuling, type RunState, type StepState } from '@/lib/run/state';
import type { PastRun } from './past-run';

/** What one call gave. `decided` is what a person did about it. */
export type Take = ({ output: Json; failure?: undefined } | { failure: Failure; output?: Json }) & {
  decided?: 'skip' | 'supply';
  /** The agent gave its output, and then a `file` or `command` check did not hold. */
  failedCheck?: Failure;
  /** The output did not fit the contract. */
  misfit?: Failure;
  /** What the failure was taken for, and the agent that then repaired it. */
  errorType?: string;
  repairer?: string;
};

/** The runs of a family, by what the paths of their steps start with: `''`, `release/`, `each[0]/`. */
export type Family = Map<string, RunState>;

/**
 * `all` has every attempt since a person last stepped in, so that heals happen again. `last` has only how each step
 * ended, for a run whose heals cannot happen again, such as those of a model.
 */
export type Detail = 'all' | 'last';

export function familyOf(past: PastRun, prefix = ''): Family {
  const below = [...past.state.steps].flatMap(([id, step]) => {
    const child = past.children.get(step.attempts.at(-1)?.child?.id ?? '');
    return child && !endedByHand(step) ? [...familyOf(child, `${prefix}${id}/`)] : [];
  });
  return new Map([[prefix, past.state], ...below]);
}

/** By path, with elements and rounds. */
export function stepsOf(family: Family): Map<string, StepState> {
  return new Map([...family].flatMap(([prefix, { steps }]) => [...steps].map(([id, step]) => [prefix + id, step])));
}

function endedByHand(step: StepState): boolean {
  const action = freshRuling(step)?.action;
  return action === 'skip' || action === 'supply';
}

/** Nothing for a step that made no call of its own. */
export function takesOf(step: StepState, detail: Detail): Take[] {
  if (isParent(step.definition)) return [];
  const ruling = freshRuling(step);
  if (ruling?.action === 'supply') return [{ output: ruling.output ?? null, decided: 'supply' }];
  if (ruling?.action === 'skip') return [{ failure: { message: step.reason ?? 'Skipped.' }, decided: 'skip' }];
  const retried = step.rulings.findLast(({ action }) => ['retry', 'edit', 'accept'].includes(action));
  const attempts = currentAttempts(step).filter(({ number }) => number > (retried?.afterAttempt ?? 0));
  return (detail === 'all' ? attempts : attempts.slice(-1)).map((attempt) => ({
    ...takeOf(attempt),
    errorType: attempt.heal?.errorType,
    repairer: appliedRemedy(step, attempt)?.repair?.agent,
  }));
}

/** The engine's verdicts on an output are left out, since it reaches them again by the contract and checks of today. */
function takeOf({ output, failure }: Attempt): Take {
  if (!failure) return output === undefined ? { failure: { message: 'It did not end.' } } : { output };
  if (output === undefined) return { failure };
  if (failure.type === 'contract.output') return { output, misfit: failure };
  if (failure.type !== 'check.failed') return { output, failure };
  return failure.message.endsWith('" does not hold.') ? { output } : { output, failedCheck: failure };
}
