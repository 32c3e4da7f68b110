import { findEffect } from './effects';
import type { Action } from './next';
import type { Attempt, StepState } from './state';

/** The effect that ends a call's wait: `{ value }` after a signal, and `{}` once its time has come. */
export function signalKey(key: string): string {
  return `signal ${key}`;
}

/** What is left to do for a call that waits for a signal: nothing but to wait, until one has come or the time is up. */
export function awaitedAction(step: StepState, attempt: Attempt, now: number): Action | undefined {
  if (step.awaited === undefined || findEffect(attempt, signalKey(step.awaited))) return undefined;
  const until = step.waitingUntil ?? Number.POSITIVE_INFINITY;
  return until > now ? { type: 'wait', until } : undefined;
}
