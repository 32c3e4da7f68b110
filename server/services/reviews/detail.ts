import { isApproval, questionOf } from '@/lib/review/approval';
import { choicesFor, reopenedBy, skippedWith, waitingRemedy } from '@/lib/review/choices';
import type { Choice } from '@/lib/review/decision';
import { formOf } from '@/lib/review/pauses';
import type { ReviewDetail, ReviewSummary, StepCase } from '@/lib/review/review';
import { didYouMean } from '@/lib/routine/suggest';
import { culpritsOf, fileStepId, isParent } from '@/lib/run/elements';
import { replay } from '@/lib/run/reducer';
import { currentAttempts, mayHaveTakenEffect, outputOf, type RunState, type StepState, stepOf } from '@/lib/run/state';
import { EVENT_BODIES_SQL, unpackEvents } from '@/server/engine/store/event-chunks';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { countLines } from '../logs';
import { found, type RunRecord } from '../run-records';
import { choicesOn } from '../suggestions/fit';
import { lackOfRole } from './access';
import { noSuchReview, readReviews, summaryOf } from './list';

const TAIL_LINES = 40;

export async function describeReview(app: App, actor: Actor, id: string): Promise<ReviewDetail> {
  const row = (await readReviews(app, [id])).get(id);
  if (!row) throw noSuchReview(id);
  const review = summaryOf(row);
  if (review.run === null) {
    const suggestion = JSON.parse(row.report ?? '{}');
    const choices = review.closed ? [] : forRole(choicesOn(suggestion), actor, review);
    return { review, case: null, suggestion, choices };
  }
  const record = found(review.run, await app.readRun(review.run));
  if (stepOf(record.state, review.step).review?.id === id) return describe(app, actor, record, review.step, review);
  const then = await stateBeforeClosing(app, record, id);
  // It may have closed since its row was read.
  const closed = summaryOf((await readReviews(app, [id])).get(id) ?? row);
  return { review: closed, case: await caseOf(app, record, then, review.step), suggestion: null, choices: [] };
}

/** Any step of a run, with its open review if it has one. */
export async function describeStep(app: App, actor: Actor, run: string, step: string): Promise<ReviewDetail> {
  const record = found(run, await app.readRun(run));
  assertHasStep(record.state, step);
  const id = stepOf(record.state, step).review?.id;
  const row = id === undefined ? undefined : (await readReviews(app, [id])).get(id);
  return describe(app, actor, record, step, row ? summaryOf(row) : null);
}

export function assertHasStep({ steps }: RunState, step: string): void {
  if (!steps.has(step)) {
    throw new UserError('not-found', `The run has no step "${step}".${didYouMean(step, steps.keys())}`);
  }
}

async function describe(
  app: App,
  actor: Actor,
  record: RunRecord,
  step: string,
  review: ReviewSummary | null,
): Promise<ReviewDetail> {
  const choices = forRole(choicesFor(record.state, step, Date.now()), actor, review, stepOf(record.state, step));
  return { review, case: await caseOf(app, record, record.state, step), suggestion: null, choices };
}

function forRole(choices: Choice[], actor: Actor, review: ReviewSummary | null, step?: StepState): Choice[] {
  return choices.map(({ action, refusal }) => ({
    action,
    refusal: lackOfRole(actor, action, review?.kind, step) ?? refusal,
  }));
}

async function stateBeforeClosing({ database }: App, { origin, state }: RunRecord, review: string): Promise<RunState> {
  const [row] = await database.query<{ bodies: string[] }>(
    `SELECT to_json(${EVENT_BODIES_SQL}) AS bodies FROM "Run" r WHERE id = $1`,
    [origin.id],
  );
  const events = await unpackEvents(database, origin.id, found(origin.id, row).bodies);
  const closing = events.findIndex((event) => event.type === 'review.closed' && event.id === review);
  return replay(state.routine, events.slice(0, closing));
}

async function caseOf(app: App, { origin, state: now }: RunRecord, state: RunState, id: string): Promise<StepCase> {
  const step = stepOf(state, id);
  const last = currentAttempts(step).at(-1);
  const agent = state.routine.agents[step.definition.agent];
  const log = { id: origin.id, step: id };
  const lines = await countLines(app, log);
  const hasRun = (other: string): boolean =>
    fileStepId(other) !== fileStepId(id) && stepOf(state, other).startedAt !== undefined;
  const isGate = isApproval(step.definition);
  const { pause, title = '' } = step.review ?? {};
  const raise = pause?.type === 'budget' ? { title, details: null, form: formOf(pause) } : null;
  return {
    run: origin.id,
    routine: origin.routine,
    step: id,
    run_status: now.status,
    step_status: stepOf(now, id).status,
    seen: state.eventCount,
    error: step.error ?? null,
    diagnosis: last?.heal ?? null,
    remedy: waitingRemedy(step) ?? null,
    may_have_taken_effect: pause ? pause.type === 'cut-off' : culpritsOf(state, step).some(mayHaveTakenEffect),
    tried: step.attempts.map(({ number, failure = null, heal = null }) => ({ number, failure, heal })),
    inputs: last?.inputs ?? null,
    output: outputOf(step) ?? null,
    agent: {
      name: step.definition.agent,
      kind: agent?.kind ?? 'built-in',
      input_schema: agent?.inputSchema ?? null,
      output_schema: isParent(step.definition) ? { type: 'array' } : (agent?.outputSchema ?? null),
    },
    log: { ...log, from: Math.max(0, lines - TAIL_LINES), limit: Math.min(lines, TAIL_LINES) },
    pause: pause ?? null,
    approval: isGate && last ? questionOf(last.inputs) : raise,
    repeats: reopenedBy(state, id, 'retry').filter(hasRun),
    skips: isGate || pause ? [] : skippedWith(state, id),
  };
}
