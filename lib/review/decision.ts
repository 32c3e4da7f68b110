import type { Json, JsonObject } from '@/lib/json';

/** What a person answers to a review, or to any failed step. */
export type Decision =
  | { action: 'retry' }
  /** All of the step's inputs, as values and not as templates. A secret stays as its reference. */
  | { action: 'edit'; inputs: JsonObject }
  | { action: 'supply'; output: Json }
  | { action: 'skip' }
  | { action: 'fail' }
  /** A waiting patch, or a suggestion. */
  | { action: 'accept' }
  /** An approval or a budget, with the values of its form, or a tool call. */
  | { action: 'approve'; values?: JsonObject }
  /** A waiting patch, a suggestion, an approval, a budget or a tool call. */
  | { action: 'reject' };

export type DecisionAction = Decision['action'];

/** A decision as the run keeps it. */
export interface Ruling {
  action: DecisionAction;
  by: string;
  comment?: string;
  /** The review that it answered, if the step had one. */
  review?: string;
  /** Tells the sender that it was this request which took effect. */
  ticket: string;
  /** How many attempts the step had. `attempts[afterAttempt - 1]` is the one that was judged. */
  afterAttempt: number;
  /** What the next attempt gets in the place of the step's templates: after `edit`, `accept`, and a `retry` of an edit. */
  inputs?: JsonObject;
  authoredHost?: string;
  /** Of `supply` and `approve`. */
  output?: Json;
}

/** Whether a decision can be taken now. */
export interface Choice {
  action: DecisionAction;
  /** Why not. Null when it is allowed. */
  refusal: string | null;
}

/** How `decide` went for one review or step. A decision that is `ok` is committed. */
export type DecisionResult = {
  id: string | null;
  run: string | null;
  step: string | null;
} /** With `approvals_needed`, the approval was counted and the review waits for that many more. */ & (
  | { ok: true; approvals_needed?: number }
  | {
      ok: false;
      /** `conflict` when somebody else was first, or the decision does not apply. */
      code: 'invalid' | 'not-found' | 'conflict' | 'unauthenticated' | 'forbidden' | 'unavailable';
      message: string;
      /** The fields at fault, for a form to point at. */
      problems: { path: string; message: string }[];
    }
);

/** The most reviews that one `decide` takes. */
export const MAX_BULK = 200;

/** Their ids go in a URL, which a proxy keeps to 8 kB. */
export const MAX_HASHES = 50;

export const PAST_TENSE: Record<DecisionAction, string> = {
  retry: 'retried',
  edit: 'edited and retried',
  supply: 'given its output',
  skip: 'skipped',
  fail: 'marked as failed',
  accept: 'accepted',
  approve: 'approved',
  reject: 'rejected',
};
