import type { Decision, DecisionResult } from '@/lib/review/decision';
import { describeClosing, type ReviewKind } from '@/lib/review/review';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { decideSuggestion } from '../suggestions/decide';
import { lackOfRole } from './access';
import { decideInRun, type StepTarget } from './decide-in-run';
import { noSuchReview, readReviews, summaryOf } from './list';
import { alikeInFamily, budgetPauseOf } from './shared-budget';

/** Each of them is replayed whole, so a bulk action does not load all of its runs together. */
const RUNS_AT_ONCE = 20;

export interface DecisionRequest extends Partial<Credentials> {
  decision: Decision;
  comment?: string;
}

/** Reports on each review, in the order given. One that is refused does not hold up the others. */
export async function decideReviews(
  app: App,
  actor: Actor,
  ids: string[],
  request: DecisionRequest,
): Promise<DecisionResult[]> {
  assertRole(actor, request.decision);
  const rows = await readReviews(app, ids);
  const faults = new Map<string, UserError | undefined>();
  const byRun = new Map<string, Review[]>();
  for (const id of new Set(ids)) {
    const row = rows.get(id);
    if (!row) faults.set(id, noSuchReview(id));
    else if (row.closedAt) faults.set(id, alreadyClosed(row));
    else if (row.runId === null) faults.set(id, await faultOf(() => answerSuggestion(app, actor, row, request)));
    else byRun.set(row.runId, [...(byRun.get(row.runId) ?? []), row]);
  }

  const runs = byRun.entries();
  async function takeRuns(): Promise<void> {
    for (const [run, reviews] of runs) {
      const targets = reviews.map(({ id, step }) => ({ step, review: id }));
      const inRun = await decideWithFamily(app, actor, run, targets, request);
      for (const [index, { id }] of reviews.entries()) faults.set(id, inRun[index]);
    }
  }
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, takeRuns));

  // Whoever lost a race is told who won it.
  const lost = ids.filter((id) => faults.get(id)?.kind === 'conflict');
  for (const [id, row] of await readReviews(app, lost)) if (row.closedAt) faults.set(id, alreadyClosed(row));
  return [...new Set(ids)].map((id) => {
    const row = rows.get(id);
    return resultOf({ id, run: row?.runId ?? null, step: row?.step ?? null }, faults.get(id));
  });
}

/** Decides on a step, whether or not it has a review. */
export async function decideStep(
  app: App,
  actor: Actor,
  run: string,
  target: StepTarget,
  request: DecisionRequest,
): Promise<DecisionResult> {
  assertRole(actor, request.decision);
  const [fault] = await decideWithFamily(app, actor, run, [target], request);
  return resultOf({ id: null, run, step: target.step }, fault);
}

/** A budget that several child runs wait for is raised for all of them. */
const decideWithFamily: typeof decideInRun = async (app, actor, run, targets, request) => {
  const [first] = targets;
  const asked = first && request.decision.action === 'approve' && (await budgetPauseOf(app, run, first.step));
  const faults = await decideInRun(app, actor, run, targets, request);
  if (!asked || faults[0]) return faults;
  const { alike, decision } = await alikeInFamily(app, run, asked, request.decision);
  const answer = { decision, comment: request.comment };
  await Promise.all(alike.map(({ id, runId, step }) => decideInRun(app, actor, runId, [{ step, review: id }], answer)));
  return faults;
};

function assertRole(actor: Actor, { action }: Decision, kind?: ReviewKind): void {
  const lack = lackOfRole(actor, action, kind);
  if (lack) throw new UserError('forbidden', lack);
}

async function answerSuggestion(app: App, actor: Actor, row: Review, request: DecisionRequest): Promise<void> {
  const { decision, comment } = request;
  if (decision.action !== 'accept' && decision.action !== 'reject') {
    throw new UserError('conflict', 'A suggestion can only be accepted or rejected.');
  }
  assertRole(actor, decision, 'suggestion');
  await decideSuggestion(app, actor, row, { action: decision.action, comment });
}

function alreadyClosed(row: Review): UserError {
  const { closed } = summaryOf(row);
  return new UserError('conflict', `This review was already ${closed ? describeClosing(closed) : 'closed'}.`);
}

async function faultOf(work: () => Promise<void>): Promise<UserError | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

function resultOf(subject: Pick<DecisionResult, 'id' | 'run' | 'step'>, fault: UserError | undefined): DecisionResult {
  if (!fault) return { ...subject, ok: true };
  return { ...subject, ok: false, code: fault.kind, message: fault.message, problems: fault.problems };
}
