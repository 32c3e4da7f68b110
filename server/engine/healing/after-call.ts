import { abridge } from '@/lib/heal/abridge';
import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import type { CallResult } from '../agent';
import { failureOfError } from '../call';
import { Call } from '../call-context';
import { after } from '../clock';
import type { Effects } from '../effects';
import type { RunContext } from '../run-context';
import type { StepControl } from '../step';

interface Limit {
  seconds: number;
  /** What to say when they have passed. */
  lateness: string;
}

/** Runs an agent on a step whose attempt has failed. Its effects are kept with that attempt. */
export async function afterCall(
  run: RunContext,
  step: Step,
  control: StepControl,
  { seconds, lateness }: Limit,
  work: (call: Call) => Promise<CallResult>,
): Promise<CallResult | { halt: NonNullable<Effects['halt']> }> {
  const call = new Call(run, step, () => control.draining);
  call.releaseLog({ withOutput: true });
  control.onStop = () => call.interrupt({ type: 'human.cancelled', message: 'The run was stopped.' });
  if (control.stopped) control.onStop();
  const cancelTimeout = after(seconds * 1000, () => call.interrupt({ type: 'process.timeout', message: lateness }));
  const result = await work(call).catch((error): CallResult => ({ failure: failureOfError(run, error) }));
  await call.settle();
  cancelTimeout();
  control.onStop = undefined;
  call.endLog();
  if (call.halt) return { halt: call.halt };
  return result.failure && call.interruption ? { failure: call.interruption } : result;
}

/** A copy that is small enough for a model to read, with a reference in the place of each secret. */
export function excerptOf({ vault }: RunContext, value: Json): Json {
  return abridge(value, (leaf) => vault?.mask(leaf) ?? leaf) ?? null;
}
