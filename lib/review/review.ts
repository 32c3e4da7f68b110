import type { Heal, Remedy } from '@/lib/heal/record';
import type { Json, JsonObject } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';
import type { Failure, StepError } from '@/lib/run/failure';
import type { Pause } from '@/lib/run/pause';
import type { RunStatus, StepStatus } from '@/lib/run/status';
import { type Choice, type DecisionAction, PAST_TENSE } from './decision';
import type { Tally } from './voting';

// Reviews as pages and scripts see them. Times are ISO 8601, and secrets are references.

export const REVIEW_KINDS = ['approval', 'tool', 'budget', 'heal', 'failure', 'suggestion', 'publish'] as const;

/**
 * `tool` is a model's tool call that needs a person's leave, and `budget` a run that has spent its own. `heal` is a patch
 * that waits. `failure` is one that was never healed, spent its heals, or has an unknown outcome.
 */
export type ReviewKind = (typeof REVIEW_KINDS)[number];

/** A person's decision, or what overtook the review. */
export type ReviewOutcome = DecisionAction | 'cancelled' | 'resumed' | 'expired' | 'withdrawn' | 'lapsed';

export interface ReviewSummary {
  id: string;
  kind: ReviewKind;
  /** Null for a suggestion and a publish request. */
  run: string | null;
  routine: string;
  step: string;
  title: string;
  error_type: string | null;
  created_at: string;
  expires_at: string | null;
  assignee: string | null;
  /** Empty where any operator may answer. */
  approvers: string[];
  quorum: number;
  closed: {
    at: string;
    outcome: ReviewOutcome;
    /** Whose decision closed it. */
    by: string | null;
    /** Only where several approved it: all of them, in turn. */
    approved_by?: string[];
    comment: string | null;
  } | null;
}

/** Two or more open failures or patches with the same routine, step and error type. */
export interface ReviewGroup {
  routine: string;
  step: string;
  error_type: string;
  count: number;
  /** The newest, as many as one `decide` takes. */
  ids: string[];
}

export interface ReviewPage {
  /** Newest first: open ones by when they opened, closed ones by when they closed. */
  items: ReviewSummary[];
  /** Of all open reviews that match, largest first. Only the first page has them. */
  groups: ReviewGroup[];
  next_cursor: string | null;
}

export interface TriedAttempt {
  number: number;
  failure: Failure | null;
  heal: Heal | null;
}

/** What a person needs in order to decide on a step. Of a closed review, it shows the step as it was then. */
export interface StepCase {
  run: string;
  routine: string;
  step: string;
  /** These two are as they are now. */
  run_status: RunStatus;
  step_status: StepStatus;
  /** Pass it to `decide` with `run` and `step`, which then refuses if the step has changed since. */
  seen: number;
  error: StepError | null;
  /** The last attempt's diagnosis, with its root cause and evidence. */
  diagnosis: Heal | null;
  /** The patch that waits. */
  remedy: Remedy | null;
  /** The last call was cut off, so a retry may do its work twice. */
  may_have_taken_effect: boolean;
  tried: TriedAttempt[];
  /** The last attempt's. Null when the step failed before its call. */
  inputs: JsonObject | null;
  output: Json;
  agent: { name: string; kind: string; input_schema: JsonSchema | null; output_schema: JsonSchema | null };
  /** The end of the step's log: give these to `logs.read`. */
  log: { id: string; step: string; from: number; limit: number };
  /** What a call that waits half-way asks. */
  pause: Pause | null;
  /** Of an approval, and of a budget, whose form takes the new limit. */
  approval: { title: string; details: Json; form: JsonSchema | null } | null;
  /** Steps that have run, such as a rollback, and start afresh if the run goes on from this one. */
  repeats: string[];
  /** Steps that are skipped too if this one is. */
  skips: string[];
}

export interface ReviewDetail {
  /** Null for a failed step that has no review. */
  review: ReviewSummary | null;
  /** Null for a suggestion and a publish request. */
  case: StepCase | null;
  /** The report of a suggestion. */
  suggestion: JsonObject | null;
  /** For the caller's role, in the order in which to offer them. */
  choices: Choice[];
  /** Of what is shown. Pass it to `decide`, which then refuses if that has changed. Null once it is closed. */
  hash: string | null;
  /** Of a publish request, and of an approval that names approvers or needs several. */
  tally: Tally | null;
}

const OVERTAKEN = {
  cancelled: 'closed when its run was cancelled',
  resumed: 'closed when its run was resumed',
  expired: 'closed when it expired',
  withdrawn: 'withdrawn',
  lapsed: 'closed when what it showed changed',
};

type Closing = { outcome: ReviewOutcome; by?: string | null; approved_by?: string[] };

/** Such as `approved by owner`. */
export function describeClosing(closing: Closing): string {
  const who = closersOf(closing);
  return `${{ ...PAST_TENSE, ...OVERTAKEN }[closing.outcome]}${who ? ` by ${who}` : ''}`;
}

/** Such as `ops and owner`. */
export function closersOf({ by, approved_by }: Closing): string | undefined {
  return approved_by ? new Intl.ListFormat('en-GB').format(approved_by) : (by ?? undefined);
}
