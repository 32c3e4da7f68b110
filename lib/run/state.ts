import type { ArtifactsState } from '@/lib/artifacts/state';
import type { Heal } from '@/lib/heal/record';
import type { Json, JsonObject } from '@/lib/json';
import type { Ruling } from '@/lib/review/decision';
import type { Routine, Step } from '@/lib/routine/model';
import type { ChildRun } from './children';
import type { StoredEffect } from './effects';
import type { Elements } from './elements';
import type { Review, StopReason } from './events';
import type { Failure, StepError } from './failure';
import { type Graph, graphOf } from './graph';
import type { BudgetUnit, PauseAnswer } from './pause';
import type { RunStatus, StepStatus } from './status';
import type { RunWorkspace } from './workspace';

/** The run whose output was reused, and when it gave that. */
export interface CacheHit {
  run: string;
  at: number;
}

export interface Attempt {
  /** From 1. */
  number: number;
  startedAt: number;
  endedAt?: number;
  inputs: JsonObject;
  repeatable: boolean;
  authoredHost?: string;
  output?: Json;
  failure?: Failure;
  heal?: Heal;
  /** Of a call of a routine. */
  child?: ChildRun;
  /** Its output came from the cache, and nothing was called. */
  cached?: CacheHit;
  /** It grows in place, since there may be thousands. A view tells a change by the attempt's identity. */
  effects: StoredEffect[];
  /** It took over the effects of the attempt before it. */
  continues?: boolean;
  /** By key, what each unsafe effect does that has started and not ended. */
  underWay?: Record<string, string>;
  /** The call has started an unsafe effect. */
  hasWritten?: boolean;
  /** An agent has begun to repair its failure, and has not ended. */
  isRepairing?: boolean;
  /** Each time that the call began to wait for a person. */
  pausedAt?: number[];
  answers?: (PauseAnswer & { at: number; isAfterCall?: boolean })[];
}

/** Replaced on every change, so a view can tell by identity that a step is as it was. */
export interface StepState {
  definition: Step;
  status: StepStatus;
  attempts: Attempt[];
  /** How many of the attempts came before the step was last resumed. */
  earlierAttempts: number;
  /** Its next attempt takes over nothing. */
  startsOver?: boolean;
  startedAt?: number;
  endedAt?: number;
  waitingUntil?: number;
  /** The key of the signal that its call waits for. */
  awaited?: string;
  error?: StepError;
  /** Why it was skipped, blocked or cancelled. */
  reason?: string;
  /** Its work is done, and it ended badly only because its artifacts were not stored. */
  isUnstored?: true;
  /** Its open review. */
  review?: Review;
  /** Of a failed element: the review that it asks for once its step has ended. */
  heldReview?: Omit<Review, 'id'>;
  /** Once it has begun its `for_each` or `repeat`. It then has no attempts of its own. */
  elements?: Elements;
  /** The outputs of its elements, once it has ended. */
  gathered?: Json[];
  /** What people have decided on it, oldest first. */
  rulings: (Ruling & { at: number })[];
  /** The last of those, unless the step was resumed since. */
  ruling?: Ruling;
  /** The number of the last event that changed it. */
  changedAt: number;
}

export interface RunState {
  routine: Routine;
  graph: Graph;
  status: RunStatus;
  /** The steps of the file, and after them their elements. */
  steps: Map<string, StepState>;
  /** Elements that were given up when their step started over. */
  retired: Map<string, StepState>;
  /** For each step, the dependencies that have not ended. */
  unmet: Map<string, number>;
  /** For each ended step that stops its descendants, the failed or cancelled step that is the cause. */
  blockers: Map<string, string>;
  eventCount: number;
  inboxRead: number;
  stopping?: StopReason;
  isCancelled: boolean;
  /** The newer run that cancelled it. */
  replacedBy?: string;
  startedAt?: number;
  endedAt?: number;
  lastEventAt: number;
  /** Time with a call under way, which is what the run's time-out counts. */
  work: { calls: number; since: number; earlierMs: number };
  /** The cost of the turns whose price is known. */
  costUsd: number;
  hasUnknownCost: boolean;
  /** The tokens of the other turns. */
  unpricedTokens: number;
  /** The routine's, until a person raises them. */
  limits: Record<BudgetUnit, number>;
  /** The part of `costUsd` and `unpricedTokens` that its children spent. */
  spentBelow: Record<BudgetUnit, number>;
  /** By run, the limits above this one that a person raised at its request. */
  raisedAbove: Record<BudgetUnit, Record<string, number>>;
  /** Of a child: the time that its caller has left for it. */
  callerSeconds?: number;
  /** The heals that were applied. */
  healCount: number;
  artifacts?: ArtifactsState;
  workspace?: RunWorkspace;
  outputs: JsonObject;
  error?: StepError;
}

export function initialState(routine: Routine): RunState {
  const steps = new Map<string, StepState>();
  const unmet = new Map<string, number>();
  for (const definition of routine.steps) {
    steps.set(definition.id, {
      definition,
      status: 'pending',
      attempts: [],
      earlierAttempts: 0,
      rulings: [],
      changedAt: -1,
    });
    unmet.set(definition.id, definition.dependencies.length);
  }
  return {
    routine,
    graph: graphOf(routine),
    status: 'queued',
    steps,
    retired: new Map(),
    unmet,
    blockers: new Map(),
    eventCount: 0,
    inboxRead: 0,
    isCancelled: false,
    lastEventAt: 0,
    work: { calls: 0, since: 0, earlierMs: 0 },
    costUsd: 0,
    hasUnknownCost: false,
    unpricedTokens: 0,
    limits: { max_cost: routine.constraints.maxCostUsd, max_tokens: routine.constraints.maxTokens },
    spentBelow: { max_cost: 0, max_tokens: 0 },
    raisedAbove: { max_cost: {}, max_tokens: {} },
    healCount: 0,
    outputs: {},
  };
}

export function stepOf(state: RunState, id: string): StepState {
  const step = state.steps.get(id) ?? state.retired.get(id);
  if (!step) throw new Error(`The run has no step "${id}".`);
  return step;
}

/** The attempts since the step was last resumed. */
export function currentAttempts(step: StepState): Attempt[] {
  return step.earlierAttempts === 0 ? step.attempts : step.attempts.slice(step.earlierAttempts);
}

/** The decision that the step has still to act on, or that ended it. */
export function freshRuling({ ruling, attempts }: StepState): Ruling | undefined {
  return ruling?.afterAttempt === attempts.length ? ruling : undefined;
}

/** What people answered to the step's paused calls. An attempt that continues another shares its answers. */
export function answersOf({ attempts }: StepState): NonNullable<Attempt['answers']> {
  return [...new Set(attempts.flatMap(({ answers = [] }) => answers))];
}

export function outputOf(step: StepState): Json | undefined {
  if (step.gathered) return step.gathered;
  return step.ruling?.action === 'supply' ? step.ruling.output : currentAttempts(step).at(-1)?.output;
}

/** Its last call was cut off, and is not safe to repeat. */
export function mayHaveTakenEffect(step: StepState): boolean {
  const { failure, repeatable } = currentAttempts(step).at(-1) ?? {};
  return !repeatable && (failure?.effect === 'unknown' || (failure?.type === 'process.timeout' && !failure.effect));
}

/** In seconds of work. */
export function timeLimitOf({ routine, callerSeconds }: RunState): number | undefined {
  const own = routine.constraints.timeoutSeconds;
  return own === undefined ? callerSeconds : Math.min(own, callerSeconds ?? own);
}

export function workedMs({ work }: RunState, now: number): number {
  return work.earlierMs + (work.calls > 0 ? now - work.since : 0);
}
