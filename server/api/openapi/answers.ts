import { z } from 'zod';
import { type AuditEntry, WAYS } from '@/lib/audit/entry';
import type { Comment } from '@/lib/comments';
import type { Plan } from '@/lib/plan/plan';
import { REVIEW_KINDS } from '@/lib/review/review';
import type { RunReport, RunSummary, StepReport } from '@/lib/run/report';
import { RUN_STATUSES } from '@/lib/run/status';
import { CATCH_UPS, OVERLAPS } from '@/lib/schedule/schedule';
import type { ScheduleReport, TickReport } from '@/lib/schedule/tick';
import { type Delivery, OUTCOMES } from '@/lib/triggers/delivery';
import { TRIGGER_TYPES } from '@/lib/triggers/trigger';
import { environment } from '../routers/inputs';

// What the routes answer. Nothing is checked against these at run time: the compiler and openapi.test.ts keep them true.

/** A schema for each field of the type, and for no other. */
type Fields<Answer> = Record<keyof Answer, z.ZodType>;

const text = z.string();
const count = z.number().int();
const time = text.meta({ format: 'date-time' });
const anything = z.unknown();
const runStatus = z.enum(RUN_STATUSES);
const cost = z.number().nullable().describe("In US dollars. Null when a model's price is not known.");
const span = z.object({ min: count, max: count.nullable().describe('Null where it is unknown.') });
const stepError = z.object({ type: text.describe('Such as `network.503`.'), message: text }).nullable();
const problems = z.array(z.object({ path: text, message: text })).describe('The inputs at fault.');

export const anyObject = z.record(text, anything);
export const listOf = (item: z.ZodType) => z.object({ items: z.array(item) });
export const pageOf = (item: z.ZodType, cursor: z.ZodType = text) =>
  listOf(item).extend({ next_cursor: cursor.nullable().describe('Pass it as `cursor`. Null on the last page.') });

const RunSummarySchema = z.object({
  id: text,
  routine: text,
  status: runStatus,
  actor: text.describe("A person's name, or `token:NAME`."),
  trigger: text,
  environment,
  version: count.nullish().describe('Of the routine. Null for text that is no version.'),
  commit: text.nullish(),
  is_draft: z.boolean().optional(),
  parent: z.object({ id: text, step: text }).optional().describe('The run and the step that called this routine.'),
  created_at: time,
  started_at: time.nullable(),
  ended_at: time.nullable(),
  cost_usd: cost,
  heal_count: count,
  error: stepError,
  is_held: z.literal(true).optional().describe('While a restore holds it.'),
} satisfies Fields<RunSummary>);

const call = z.object({
  status: z.enum([...runStatus.exclude(['queued']).options, 'pending', 'skipped', 'blocked']),
  attempts: count,
  output: anything,
  error: stepError,
  cost_usd: cost,
  tokens: count,
  can_continue: z.boolean().describe('Its conversation was broken off, and a retry goes on with it.'),
  child_run: text.optional(),
  cached: z.literal(true).optional(),
  started_at: time.nullable(),
  ended_at: time.nullable(),
} satisfies Fields<Omit<StepReport, 'elements'>>);

const elements = (more: z.ZodRawShape) => z.array(call.extend({ id: text, agent: text, ...more })).optional();

const heal = z.object({
  step: text,
  attempt: count,
  error_type: text,
  action: text,
  patch: z.array(anyObject).describe("A JSON Patch of the step's inputs."),
  status: z.enum(['running', 'success', 'failed', 'proposed']),
  agent: text.optional().describe('Of a repair.'),
  diff: text.nullish(),
  diagnosed_by: text.optional(),
} satisfies Fields<RunReport['heals'][number]>);

const Run = RunSummarySchema.extend({
  inputs: anyObject,
  outputs: anyObject,
  config: anything.describe('The `config` values that the run pinned.'),
  steps: z.record(text, call.extend({ elements: elements({ elements: elements({}) }) })).describe('By step id.'),
  heals: z.array(heal),
  reviews: z.array(z.looseObject({ id: text, kind: text, step: text, title: text })).describe('The open ones.'),
  workspace: anyObject.optional(),
  waits_for_worker: anyObject.optional().describe('While no live worker can take it, or a run below it.'),
  waits_for: anyObject.optional().describe('While it is queued for a `concurrency` slot.'),
} satisfies Fields<Omit<RunReport, keyof RunSummary>>);

const Review = z.object({
  id: text,
  kind: z.enum(REVIEW_KINDS),
  run: text.nullable(),
  routine: text,
  step: text,
  title: text,
  error_type: text.nullable(),
  created_at: time,
  expires_at: time.nullable(),
  assignee: text.nullable(),
  approvers: z.array(text).describe('Empty where any operator may answer.'),
  quorum: count,
  closed: z
    .object({
      at: time,
      outcome: text,
      by: text.nullable(),
      approved_by: z.array(text).optional(),
      comment: text.nullable(),
    })
    .nullable(),
});

const Tick = z.object({
  at: time,
  until: time.nullable(),
  outcome: z.enum(['starting', 'ran', 'skipped', 'missed']),
  reason: text.nullable(),
  detail: text.nullable(),
  run_id: text.nullable(),
  run_status: runStatus.nullable(),
} satisfies Fields<TickReport>);

/** The document's named schemas. */
export const ANSWERS = {
  Error: z.object({ error: z.object({ code: text.describe('Such as `bad_request`.'), message: text, problems }) }),
  Routine: z.object({ name: text, description: text.optional(), file: text }),
  RunSummary: RunSummarySchema,
  Run,
  Plan: z.object({
    routine: text,
    environment,
    obstacles: z.array(text).describe('What would keep the run from starting.'),
    problems: z.array(z.object({ step: text.optional(), message: text })).describe('What would fail.'),
    steps: z.array(
      z.looseObject({ id: text, agent: text, stage: count, outlook: text, count: span, calls: z.array(anyObject) }),
    ),
    agents: z.array(z.object({ name: text, kind: text, count: span })),
    approvals: z.array(z.object({ step: text, title: text, approvers: z.array(text), count: span })),
    writes: z.array(z.object({ place: text, artifact: text.optional(), steps: z.array(text) })),
    secrets: z.array(z.object({ name: text, state: text })),
    constraints: z.array(z.object({ name: text, verdict: text, detail: text })),
    cost: z.object({ basis: text, low_usd: cost, typical_usd: cost, high_usd: cost, details: z.array(text) }),
    outputs: anything,
  } satisfies Fields<Plan>),
  Review,
  ReviewDetail: z.object({
    review: Review.nullable(),
    case: anyObject.nullable().describe('What a person needs in order to decide on the step.'),
    suggestion: anyObject.nullable(),
    choices: z.array(anyObject).describe('Each decision, with the reason why it is refused, if it is.'),
    hash: text.nullable().describe('Of what is shown. Pass it with the decision.'),
    tally: anyObject.nullable(),
  }),
  DecisionResult: z.object({
    id: text.nullable(),
    run: text.nullable(),
    step: text.nullable(),
    ok: z.boolean(),
    approvals_needed: count.optional().describe('The approval was counted, and the review waits for this many more.'),
    code: text.optional(),
    message: text.optional(),
    problems: problems.optional(),
  }),
  Comment: z.object({ id: count, author: text, text, created_at: time } satisfies Fields<Comment>),
  Artifact: z.object({
    ...{ name: text, type: text, size: count, sha256: text, mime_type: text, file_name: text, stored_at: time },
    ...{ path: text.nullable(), url: text.nullable(), step: text.nullable(), from_run: text.nullable() },
  }),
  Upload: z.object({ path: text.describe('Give this as the value of a file input.'), sha256: text, size: count }),
  Event: z.object({
    ...{ event_id: text, name: text, agent_role: text.nullable(), stage: text.nullable(), timestamp: time },
    payload: anything,
    number: count.describe('Its place in the stream, for `after`.'),
    actor: text.nullable(),
    run: text.nullable(),
  }),
  Delivery: z.object({
    ...{ id: text, routine: text, type: z.enum(TRIGGER_TYPES), subject: text.nullable(), source_id: text.nullable() },
    ...{ outcome: z.enum(OUTCOMES), reason: text.nullable(), run: text.nullable(), count, timestamp: time },
  } satisfies Fields<Delivery>),
  Verdict: z.object({ outcome: z.enum(OUTCOMES), reason: text.nullable(), run: text.nullable() }),
  Tick,
  Schedule: z.object({
    ...{ routine: text, cron: text, timezone: text, words: text },
    overlap: z.enum(OVERLAPS),
    catch_up: z.enum(CATCH_UPS),
    next: z.array(time),
    paused: z.object({ at: time, by: text }).nullable(),
    has_errors: z.boolean(),
    last_tick: Tick.nullable(),
  } satisfies Fields<ScheduleReport>),
  AuditEntry: z.object({
    ...{ id: count, at: time, actor: text, via: z.enum(WAYS), subject: text, detail: anyObject },
    action: text.describe('Such as `routine.saved`.'),
  } satisfies Fields<AuditEntry>),
};
