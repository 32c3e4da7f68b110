import type { ArtifactHappening } from '@/lib/artifacts/state';
import type { Heal } from '@/lib/heal/record';
import type { Json, JsonObject } from '@/lib/json';
import type { Ruling } from '@/lib/review/decision';
import type { Gate } from '@/lib/review/gate';
import type { ReviewOutcome } from '@/lib/review/review';
import type { ChildRun } from './children';
import type { Failure, StepError } from './failure';
import type { Pause, PauseAnswer } from './pause';
import type { CacheHit } from './state';
import type { RunEnding, StepEnding } from './status';
import type { Usage } from './usage';
import type { WorkspaceHappening } from './workspace';

export interface Review {
  id: string;
  kind: 'failure' | 'heal' | 'approval' | 'tool' | 'budget';
  title: string;
  /** An approval and a tool call have none. */
  error?: StepError;
  expiresAt?: number;
  gate?: Gate;
  /** Present when a call waits half-way, and goes on from there. */
  pause?: Pause;
}

export interface ReviewClosing {
  outcome: ReviewOutcome;
  by?: string;
  comment?: string;
}

/** Why a run stops early. `force` is a second cancel, which stops the `always` steps too. */
export type StopReason = 'cancel' | 'force' | 'timeout';

export type Happening =
  /** A worker took the run: at its start, and after each park or crash. */
  | { type: 'run.claimed' }
  | { type: 'run.stopping'; reason: StopReason; by?: string; replacedBy?: string }
  /** `steps` start afresh, but one with an element among them keeps its others. With `startsOver`, not even a conversation that was broken off goes on. */
  /** The steps in `finished` keep their calls, and have only their artifacts left to store. */
  | { type: 'run.resumed'; steps: string[]; by: string; startsOver?: boolean; finished?: string[] }
  | WorkspaceHappening
  /** A `queued` run waits for a slot. */
  /** The time that a child's caller has left for it. */
  | { type: 'run.limited'; seconds: number }
  /** It is `running` when only its children have work to do. */
  | { type: 'run.parked'; status: 'running' | 'queued' | 'waiting' | 'needs_review'; wakeAt?: number }
  | { type: 'run.ended'; status: RunEnding; outputs: JsonObject; error?: StepError }
  | ArtifactHappening
  | { type: 'inbox.read'; count: number }
  /** With `key`, the call under way waits for that signal. */
  | { type: 'step.waiting'; step: string; until?: number; key?: string }
  | { type: 'child.changed'; step: string; child: ChildRun }
  /** The call that waited goes on. */
  | { type: 'step.woken'; step: string }
  /** Makes the elements of a `for_each`. `agents` names each one's agent, where the step's is a template. */
  | { type: 'step.expanded'; step: string; count: number; items: Json; agents?: string[] }
  /** Makes the next round of a `repeat`. */
  | { type: 'step.repeated'; step: string }
  | {
      type: 'step.ended';
      step: string;
      status: StepEnding;
      error?: StepError;
      reason?: string;
      heldReview?: Omit<Review, 'id'>;
      isUnstored?: true;
    }
  /** With `continues`, the attempt takes over the effects of the one before it. */
  | {
      type: 'call.started';
      step: string;
      inputs: JsonObject;
      repeatable: boolean;
      authoredHost?: string;
      continues?: boolean;
    }
  | { type: 'call.ended'; step: string; output?: Json; failure?: Failure; cached?: CacheHit }
  /** Only of an effect that is not safe to repeat. */
  | { type: 'effect.started'; step: string; key: string; what: string }
  | { type: 'effect.recorded'; step: string; key: string; value: Json; usage?: Usage; failed?: boolean }
  | { type: 'pause.answered'; step: string; answer: PauseAnswer }
  | { type: 'heal.decided'; step: string; heal: Heal }
  /** With `parks`, the step goes no further until a person decides. */
  /** With `joins`, the review is open already, for another step that waits for the same budget. */
  | { type: 'review.opened'; step: string; review: Review; parks: boolean; joins?: true }
  /** With `passesTo`, the review stays open for that step. */
  | ({ type: 'review.closed'; step: string; id: string; passesTo?: string } & ReviewClosing)
  | { type: 'step.decided'; step: string; ruling: Ruling };

/** A run's events are numbered from 0 by their order. Those of a call belong to the step's latest attempt. */
export type RunEvent = Happening & { at: number };
