import type { RunEvent } from '@/lib/run/events';
import type { Failure } from '@/lib/run/failure';
import { isStopped } from '@/lib/run/next';
import { type Attempt, type RunState, type StepState, stepOf } from '@/lib/run/state';
import type { Heal } from './record';
import { isHealingEffect } from './repair';

/** What came of the retry. `stopped` by a cancel, the run's time-out or a resume; `none` where there was no retry. */
export const HEAL_RESULTS = ['succeeded', 'failed', 'stopped', 'pending', 'none'] as const;
export type HealResult = (typeof HEAL_RESULTS)[number];

/** A diagnosed failure, as the analytics count it. */
export interface HealFact {
  step: string;
  attempt: number;
  at: number;
  errorType: string;
  action: string | null;
  outcome: Heal['outcome'];
  result: HealResult;
  /** From the failure to the end of the retry, without any wait for a person. */
  spentMs: number;
  /** Of the diagnosis, the repair and the retry, where the price is known. */
  costUsd: number;
  failure: Failure;
}

const NO_FACTS: readonly HealFact[] = [];

/** Nothing that happens later changes such a fact. */
export function isFinal(result: HealResult): boolean {
  return result !== 'pending' && result !== 'none';
}

/** The facts that an event may have changed, given the state after it. Of two for one attempt, a final one stands. */
export function factsAfter(state: RunState, event: RunEvent): readonly HealFact[] {
  switch (event.type) {
    case 'heal.decided':
    case 'step.decided':
    case 'call.ended':
    case 'step.ended': {
      const step = stepOf(state, event.step);
      if (!step.attempts.some(({ heal }) => heal)) return NO_FACTS;
      // Accepting the patch of a failed step starts the step afresh.
      return step.attempts
        .slice(-2)
        .filter((attempt) => attempt.number > step.earlierAttempts || acceptedAt(step, attempt) !== undefined)
        .flatMap((attempt) => factOf(step, attempt, () => retryOf(state, step, attempt, event.at)));
    }
    case 'run.resumed':
      return event.steps.flatMap((id) => {
        const step = stepOf(state, id);
        const last = step.attempts.at(-1);
        const start = last && startOfHeal(step, last);
        if (!last || start === undefined) return [];
        return factOf(step, last, () => ({ result: 'stopped', spentMs: since(start, event.at), costUsd: 0 }));
      });
    default:
      return NO_FACTS;
  }
}

type Retry = Pick<HealFact, 'result' | 'spentMs' | 'costUsd'>;

function factOf(step: StepState, attempt: Attempt, retry: () => Retry): HealFact[] {
  const { heal, failure, number, endedAt } = attempt;
  if (!heal || !failure || endedAt === undefined) return [];
  const { errorType, outcome } = heal;
  const action = 'remedy' in heal ? heal.remedy.action : null;
  const { costUsd, ...rest } = retry();
  const spent = costUsd + costOf(attempt.effects.filter(isHealingEffect));
  return [
    {
      step: step.definition.id,
      attempt: number,
      at: endedAt,
      errorType,
      action,
      outcome,
      failure,
      ...rest,
      costUsd: spent,
    },
  ];
}

function costOf(effects: Attempt['effects']): number {
  return effects.reduce((sum, { usage }) => sum + (usage?.costUsd ?? 0), 0);
}

function acceptedAt({ rulings }: StepState, { number }: Attempt): number | undefined {
  return rulings.find(({ action, afterAttempt }) => action === 'accept' && afterAttempt === number)?.at;
}

/** Undefined where no remedy was applied. */
function startOfHeal(step: StepState, failed: Attempt): number | undefined {
  return failed.heal?.outcome === 'retry' ? failed.endedAt : acceptedAt(step, failed);
}

function retryOf(state: RunState, step: StepState, failed: Attempt, now: number): Retry {
  const next = step.attempts[failed.number];
  const start = startOfHeal(step, failed);
  if (start === undefined) return { result: 'none', spentMs: 0, costUsd: 0 };
  if (next?.endedAt === undefined && step.endedAt === undefined) return { result: 'pending', spentMs: 0, costUsd: 0 };

  const hasSucceeded = next?.endedAt !== undefined && !next.failure;
  return {
    result: hasSucceeded ? 'succeeded' : isStopped(state, step) ? 'stopped' : 'failed',
    spentMs: since(start, next?.endedAt ?? now),
    costUsd: costOf(next?.effects.filter((effect) => !isHealingEffect(effect)) ?? []),
  };
}

/** Never negative, though a run may move to a machine whose clock is behind. */
function since(start: number, end: number): number {
  return Math.max(0, end - start);
}
