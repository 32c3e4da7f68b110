import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { findEffect } from '@/lib/run/effects';
import { signalKey } from '@/lib/run/waits';
import type { SignalMessage } from './journal/journal';
import type { RunContext } from './run-context';

/** Keeps the first signal under each key, for the call that is under way. False when there is no such call. */
export function receiveSignal(run: RunContext, { step: id, key, value }: SignalMessage): boolean {
  const step = run.state.steps.get(id);
  const attempt = step?.attempts.at(-1);
  if (!step || !attempt || attempt.endedAt !== undefined || findEffect(attempt, signalKey(key))) return false;
  const kept = storedForm(run, step.definition, key, { value });
  run.recorder.record({ type: 'effect.recorded', step: id, key: signalKey(key), value: kept });
  return true;
}

/** A step's secret fields are not known yet, so all that it keeps is one secret. */
function storedForm({ vault }: RunContext, step: Step, key: string, value: Json): Json {
  if (step.secretFields.length === 0) return value;
  const text = JSON.stringify(value);
  vault?.learn(`${step.id} ${key}`, text);
  return text;
}
