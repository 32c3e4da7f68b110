import type { Attempt, StepState } from '@/lib/run/state';
import type { Remedy } from './record';

/** The remedy for this attempt's failure, if the policy or a person took it. */
export function appliedRemedy({ rulings }: Pick<StepState, 'rulings'>, { heal, number }: Attempt): Remedy | undefined {
  if (!heal || !('remedy' in heal)) return undefined;
  const isAccepted = rulings.some(({ action, afterAttempt }) => action === 'accept' && afterAttempt === number);
  return heal.outcome === 'retry' || isAccepted ? heal.remedy : undefined;
}

/** The rung of `model: auto` that heals have taken the step to. */
export function rungOf(step: StepState): number {
  return step.attempts.reduce((rung, attempt) => appliedRemedy(step, attempt)?.rung ?? rung, 0);
}
