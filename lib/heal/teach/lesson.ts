import type { JsonObject } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';
import type { Attempt, StepState } from '@/lib/run/state';
import type { Heal } from '../record';

export interface FixByPerson {
  /** The first failure that was left to a person. */
  attempt: Attempt & { failure: Failure; heal: Heal };
  /** What the person had it run with. Absent if they skipped the step or supplied its output. */
  inputs?: JsonObject;
}

/** The engine's own verdicts, and errors that must never be retried. */
export function isTeachable(errorType: string): boolean {
  return !/^(outcome|human|resource|security)\./.test(errorType);
}

/** A model's diagnosis of the last failure, with the inputs that then worked, if any did. */
export function fixByModel({ status, attempts }: StepState): FixByPerson | undefined {
  if (status !== 'succeeded' && status !== 'failed') return undefined;
  const attempt = attempts.findLast(({ failure }) => failure);
  const { failure, heal } = attempt ?? {};
  if (!attempt || !failure || !heal?.model || !isTeachable(heal.model.errorType)) return undefined;
  const isHealed = status === 'succeeded' && heal.outcome === 'retry';
  return { attempt: { ...attempt, failure, heal }, inputs: isHealed ? attempts[attempt.number]?.inputs : undefined };
}

/** How a person got the step past a failure, if one did. A resume counts as a plain retry. */
export function fixByPerson({ status, attempts, ruling }: StepState): FixByPerson | undefined {
  const isSteppedOver = ruling?.action === 'supply' || ruling?.action === 'skip';
  if (status !== 'succeeded' && !(status === 'skipped' && isSteppedOver)) return undefined;
  const before = isSteppedOver ? attempts : attempts.slice(0, -1);
  const failed = before.slice(before.findLastIndex(({ failure }) => !failure) + 1);
  for (const { failure, heal, ...rest } of failed) {
    if (!failure || !heal || heal.outcome === 'retry' || !isTeachable(heal.errorType)) continue;
    // No rule can offer these: they come from the step and its agent.
    if (ruling?.action === 'accept' && 'remedy' in heal && heal.remedy.patch.length === 0) continue;
    const attempt = { ...rest, failure, heal };
    return isSteppedOver ? { attempt } : { attempt, inputs: ruling?.inputs ?? attempt.inputs };
  }
  return undefined;
}
