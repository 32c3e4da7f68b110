import type { Json, JsonObject } from '@/lib/json';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import { inheritedChild } from './children';
import type { Attempt, StepState } from './state';
import type { Usage } from './usage';

/** A result within a call that is kept, such as a model's turn. */
export interface StoredEffect {
  key: string;
  value: Json;
  /** Only on the attempt that paid for it. */
  usage?: Usage;
  /** A turn that the provider failed. */
  failed?: boolean;
  /** It came after the attempt's end, from a repair or a diagnosis. */
  isAfterCall?: boolean;
}

/** The effect that holds an agent's output while the step's checks run. */
export const RESULT_KEY = 'result';

/** These end a conversation from outside, and say nothing against it. */
const INTERRUPTIONS = ['process.timeout', 'code.internal'];
/** These would come again if the same conversation went on. */
const VERDICTS = ['check.failed', 'contract.output', 'outcome.declined'];

const indexes = new WeakMap<StoredEffect[], { byKey: Map<string, StoredEffect>; size: number }>();

export function findEffect({ effects }: Attempt, key: string): StoredEffect | undefined {
  if (effects.length === 0) return undefined;
  const index = indexes.get(effects) ?? { byKey: new Map(), size: 0 };
  indexes.set(effects, index);
  for (const effect of effects.slice(index.size)) index.byKey.set(effect.key, effect);
  index.size = effects.length;
  return index.byKey.get(key);
}

/** Whether the attempt was broken off, by an outage, a time-out or a cancel, with work that the next one can build on. */
export function wasInterrupted(attempt: Attempt): boolean {
  const { failure, continues, hasWritten } = attempt;
  // A child that gave no output is resumed, and repeats none of its finished steps.
  if (attempt.child) return failure !== undefined && attempt.output === undefined;
  if (!failure || VERDICTS.includes(failure.type ?? '')) return false;
  const own = ownEffects(attempt);
  // With nothing to lose, a fresh start is better: it sees a model or a file that a person has put right since.
  if (!continues && !hasWritten && !own.some(({ usage, failed }) => usage && !failed)) return false;
  return failure.effect !== undefined || INTERRUPTIONS.includes(failure.type ?? '') || lostTurns(own).size > 0;
}

/** Whether an attempt with these inputs goes on where the step's last one was broken off. */
export function wouldContinue(step: StepState, inputs: JsonObject): boolean {
  const last = step.attempts.at(-1);
  return last !== undefined && !step.startsOver && wasInterrupted(last) && taskOf(inputs) === taskOf(last.inputs);
}

/** What an attempt takes over from the one that it continues. */
export function inheritanceOf(last: Attempt): Partial<Attempt> {
  const own = ownEffects(last);
  const lost = lostTurns(own);
  return {
    effects: own.filter((effect) => !lost.has(effect)).map(({ key, value }) => ({ key, value })),
    child: last.child && inheritedChild(last.child),
    underWay: last.underWay,
    hasWritten: last.hasWritten,
    answers: last.answers?.filter(({ isAfterCall }) => !isAfterCall),
  };
}

function ownEffects({ effects }: Attempt): StoredEffect[] {
  return effects.filter(({ key, isAfterCall }) => !isAfterCall && key !== RESULT_KEY);
}

/** The failed turns that nothing was built on: no turn came after them in their conversation, or in one above it. */
function lostTurns(effects: StoredEffect[]): Set<StoredEffect> {
  const lost = new Set<StoredEffect>();
  const wentOn = new Set<string>();
  for (const effect of effects.toReversed()) {
    const prefix = effect.key.slice(0, effect.key.lastIndexOf('/') + 1);
    if (effect.failed) {
      if (![...wentOn].some((other) => prefix.startsWith(other))) lost.add(effect);
    } else if (effect.usage && effect.value !== null) wentOn.add(prefix);
  }
  return lost;
}

function taskOf(inputs: JsonObject): string {
  return JSON.stringify(Object.entries(inputs).filter(([name]) => !Object.hasOwn(ENGINE_INPUTS, name)));
}
