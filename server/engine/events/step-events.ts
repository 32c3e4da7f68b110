import { findEffect } from '@/lib/run/effects';
import { allBeneath, elementId, parseElementId, withUpstream } from '@/lib/run/elements';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { type MatchKey, matchKeyOf } from '@/lib/triggers/match-key';
import { TAKEN_KEY } from '@/lib/triggers/wait';
import { scopeOfStep } from '../elements';
import { maskText, type RunContext } from '../run-context';
import type { EventStream, Subscription } from './stream';

/** What `emit` and `wait` need of the engine. */
export interface StepEvents {
  stream: EventStream;
  routine: string;
  now(): number;
  subscription(name: string, where: string | undefined): Subscription;
  /** The events that ended the waits before this one: upstream, in earlier rounds, and in its own earlier attempts. */
  taken(): Set<string>;
}

export function stepEvents(run: RunContext, id: string): StepEvents {
  const { engine, state } = run;
  return {
    stream: engine.events,
    routine: run.snapshot.routine.name,
    now: () => engine.clock.now(),
    subscription: (name, where) => ({
      runId: run.id,
      step: id,
      attempt: stepOf(state, id).attempts.length,
      name,
      match: where === undefined ? undefined : storableKey(run, id, where),
    }),
    taken() {
      const attempts = waitsBefore(state, id).flatMap((step) => step.attempts);
      return new Set(attempts.map((attempt) => String(findEffect(attempt, TAKEN_KEY)?.value)));
    },
  };
}

/** Not even the hash of a secret is stored. */
function storableKey(run: RunContext, id: string, where: string): MatchKey | undefined {
  const key = matchKeyOf(where, scopeOfStep(run, id));
  return key && maskText(run, String(key.value)) === String(key.value) ? key : undefined;
}

function waitsBefore(state: RunState, id: string): StepState[] {
  const waits = withUpstream(state, id)
    .slice(1)
    .filter(({ definition }) => definition.agent === 'wait');
  const place = parseElementId(id);
  const rounds =
    place && stepOf(state, place.parent).elements?.kind === 'repeat'
      ? Array.from({ length: place.index }, (_, index) => stepOf(state, elementId(place.parent, index)))
      : [];
  return [stepOf(state, id), ...rounds, ...waits.flatMap((step) => [step, ...allBeneath(state, step)])];
}
