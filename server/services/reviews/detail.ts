import { choicesFor } from '@/lib/review/choices';
import type { Choice } from '@/lib/review/decision';
import type { ReviewDetail, ReviewSummary, StepCase } from '@/lib/review/review';
import { refusalToVote, type Tally, type Voter, type VotingRules } from '@/lib/review/voting';
import { didYouMean } from '@/lib/routine/suggest';
import { replay } from '@/lib/run/reducer';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { EVENT_BODIES_SQL, unpackEvents } from '@/server/engine/store/event-chunks';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { publishRequests } from '../publishing/queue';
import { countLines } from '../runs/logs';
import { foundRun, type RunRecord } from '../runs/records';
import { choicesOn } from '../suggestions/fit';
import { lackOfRole } from './access';
import { standingOfGate, voidedVotes } from './gates';
import { fullSummaryOf, readReview, readReviews, summaryOf } from './list';
import { hashOf, hashOfStep, shownOf } from './shown';
import { closedTally, readTally, readVoters, voterFor } from './votes';

const TAIL_LINES = 40;
const NOTHING = { case: null, suggestion: null, choices: [], hash: null, tally: null };

export async function describeReview(app: App, actor: Actor, id: string): Promise<ReviewDetail> {
  const row = await readReview(app, id);
  const review = summaryOf(row);
  if (review.kind === 'publish') return describePublishRequest(app, actor, row);
  if (review.run === null) {
    const detail = { ...NOTHING, review, suggestion: JSON.parse(row.report ?? '{}') };
    if (review.closed) return detail;
    return { ...detail, choices: forRole(choicesOn(detail.suggestion), actor, review), hash: hashOf(id, row.report) };
  }
  const record = foundRun(review.run, await app.readRun(review.run));
  if (stepOf(record.state, review.step).review?.id === id) return describe(app, actor, record, review.step, review);
  const then = await stateBeforeClosing(app, record, id);
  return {
    ...NOTHING,
    // It may have closed since its row was read.
    review: await fullSummaryOf(app, await readReview(app, id)),
    case: await caseOf(app, record, then, review.step),
    tally: stepOf(then, review.step).review?.gate ? await closedTally(app, row) : null,
  };
}

async function describePublishRequest(app: App, actor: Actor, row: Review): Promise<ReviewDetail> {
  const review = await fullSummaryOf(app, row);
  if (review.closed) return { ...NOTHING, review, tally: await closedTally(app, row) };
  const { hash, refusal = null } = await publishRequests.show(app, row);
  const voters = await readVoters(app);
  const tally = await readTally(app, row, hash);
  const choices: Choice[] = [
    { action: 'approve', refusal },
    { action: 'reject', refusal: null },
  ];
  return { ...NOTHING, review, hash, tally, choices: forVoter(choices, row, voterFor(actor, voters), tally) };
}

/** Any step of a run, with its open review if it has one. */
export async function describeStep(app: App, actor: Actor, run: string, step: string): Promise<ReviewDetail> {
  const record = foundRun(run, await app.readRun(run));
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
  const { origin, state } = record;
  const choices = forRole(choicesFor(state, step, Date.now()), actor, review, stepOf(state, step));
  const detail = { ...NOTHING, review, case: await caseOf(app, record, state, step) };
  const gate = await standingOfGate(app, origin.id, state, step);
  if (!gate) return { ...detail, choices, hash: hashOfStep(origin.id, state, step) };
  const { tally, hash } = gate;
  const voided = (await voidedVotes(app, origin.id, step)).filter(({ who }) => !tally.approved_by.includes(who));
  return {
    ...detail,
    hash,
    choices: forVoter(choices, gate.review, voterFor(actor, gate.voters), tally),
    tally: { ...tally, votes: [...voided, ...tally.votes] },
  };
}

function forVoter(choices: Choice[], rules: VotingRules, voter: Voter, { approved_by, values }: Tally): Choice[] {
  // With a form they may come back to enter other values.
  const isDone = approved_by.includes(voter.name) && approved_by.length < rules.quorum && values === null;
  return choices.map(({ action, refusal }) => {
    const lack = refusalToVote(rules, voter, action === 'approve' ? action : 'reject');
    return { action, refusal: lack ?? (isDone && action === 'approve' ? 'You have approved this already.' : refusal) };
  });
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
  const events = await unpackEvents(database, origin.id, foundRun(origin.id, row).bodies);
  const closing = events.findIndex((event) => event.type === 'review.closed' && event.id === review);
  return replay(state.routine, events.slice(0, closing));
}

async function caseOf(app: App, { origin, state: now }: RunRecord, state: RunState, id: string): Promise<StepCase> {
  const log = { id: origin.id, step: id };
  const lines = await countLines(app, log);
  return {
    run: origin.id,
    routine: origin.routine,
    run_status: now.status,
    step_status: stepOf(now, id).status,
    seen: state.eventCount,
    log: { ...log, from: Math.max(0, lines - TAIL_LINES), limit: Math.min(lines, TAIL_LINES) },
    ...shownOf(state, id),
  };
}
