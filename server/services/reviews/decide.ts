import { ownValue } from '@/lib/json';
import type { Decision, DecisionResult } from '@/lib/review/decision';
import type { ReviewKind } from '@/lib/review/review';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { decideSuggestion } from '../suggestions/decide';
import { lackOfRole } from './access';
import { asFault, decideInRun, type StepTarget } from './decide-in-run';
import { decidePublishRequest } from './decide-publish';
import { alreadyClosed, noSuchReview, readReviews } from './list';
import { alikeInFamily, budgetPauseOf } from './shared-budget';
import { assertUnchanged, hashOf } from './shown';

/** Each of them is replayed whole, so a bulk action does not load all of its runs together. */
const RUNS_AT_ONCE = 20;

export interface DecisionRequest extends Partial<Credentials> {
  decision: Decision;
  comment?: string;
}

/** A decision that was taken: the hash of what it was about, and how many approvals are still to come. */
export interface Taken {
  hash: string;
  needed?: number;
}

export type Verdict = Taken | UserError;

type Subject = Pick<DecisionResult, 'id' | 'run' | 'step'>;

/**
 * Reports on each review, in the order given. One that is refused does not hold up the others.
 * `hashes` has, by id, the hash of what the person was shown.
 */
export async function decideReviews(
  app: App,
  actor: Actor,
  ids: string[],
  request: DecisionRequest,
  hashes: Record<string, string> = {},
): Promise<DecisionResult[]> {
  assertRole(actor, request.decision);
  const rows = await readReviews(app, ids);
  const verdicts = new Map<string, Verdict | undefined>();
  const byRun = new Map<string, Review[]>();
  for (const id of new Set(ids)) {
    const row = rows.get(id);
    if (!row) verdicts.set(id, noSuchReview(id));
    else if (row.closedAt) verdicts.set(id, alreadyClosed(row));
    else if (row.runId !== null) byRun.set(row.runId, [...(byRun.get(row.runId) ?? []), row]);
    else {
      const answer = row.kind === 'publish' ? decidePublishRequest : answerSuggestion;
      verdicts.set(id, await answer(app, actor, row, { ...request, hash: ownValue(hashes, id) }).catch(asFault));
    }
  }

  const runs = byRun.entries();
  async function takeRuns(): Promise<void> {
    for (const [run, reviews] of runs) {
      const targets = reviews.map(({ id, step }) => ({ step, review: id, hash: ownValue(hashes, id) }));
      const inRun = await decideWithFamily(app, actor, run, targets, request);
      for (const [index, { id }] of reviews.entries()) verdicts.set(id, inRun[index]);
    }
  }
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, takeRuns));

  // Whoever lost a race is told who won it.
  const lost = [...verdicts].filter(([, verdict]) => verdict instanceof UserError && verdict.kind === 'conflict');
  for (const [id, row] of await readReviews(
    app,
    lost.map(([id]) => id),
  ))
    if (row.closedAt) verdicts.set(id, alreadyClosed(row));
  const results = [];
  for (const id of new Set(ids)) {
    const row = rows.get(id);
    const subject = { id, run: row?.runId ?? null, step: row?.step ?? null };
    results.push(await conclude(app, actor, subject, request.decision, verdicts.get(id), row));
  }
  return results;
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
  const [verdict] = await decideWithFamily(app, actor, run, [target], request);
  return conclude(app, actor, { id: null, run, step: target.step }, request.decision, verdict);
}

/** A budget that several child runs wait for is raised for all of them. */
const decideWithFamily: typeof decideInRun = async (app, actor, run, targets, request) => {
  const [first] = targets;
  const asked = first && request.decision.action === 'approve' && (await budgetPauseOf(app, run, first.step));
  const verdicts = await decideInRun(app, actor, run, targets, request);
  if (!asked || verdicts[0] instanceof UserError) return verdicts;
  const { alike, decision } = await alikeInFamily(app, run, asked, request.decision);
  const answer = { decision, comment: request.comment };
  await Promise.all(alike.map(({ id, runId, step }) => decideInRun(app, actor, runId, [{ step, review: id }], answer)));
  return verdicts;
};

function assertRole(actor: Actor, { action }: Decision, kind?: ReviewKind): void {
  const lack = lackOfRole(actor, action, kind);
  if (lack) throw new UserError('forbidden', lack);
}

async function answerSuggestion(
  app: App,
  actor: Actor,
  row: Review,
  { decision, comment, hash: given }: DecisionRequest & { hash?: string },
): Promise<Taken> {
  if (decision.action !== 'accept' && decision.action !== 'reject') {
    throw new UserError('conflict', 'A suggestion can only be accepted or rejected.');
  }
  assertRole(actor, decision, 'suggestion');
  const hash = hashOf(row.id, row.report);
  assertUnchanged(given, hash);
  await decideSuggestion(app, actor, row, { action: decision.action, comment });
  return { hash };
}

/** Enters a decision that was taken in the audit log, and words the verdict for the caller. */
async function conclude(
  app: App,
  actor: Actor,
  subject: Subject,
  { action }: Decision,
  verdict: Verdict | undefined,
  row?: Review,
): Promise<DecisionResult> {
  if (!verdict) throw new Error('A decision was left without a verdict.');
  if (verdict instanceof UserError) {
    return { ...subject, ok: false, code: verdict.kind, message: verdict.message, problems: verdict.problems };
  }
  const { id, run, step } = subject;
  const { hash, needed } = verdict;
  await audit(app, actor, {
    action: 'review.decided',
    subject: id ?? `${run}`,
    detail: { action, kind: row?.kind, routine: row?.routine, title: row?.title, run, step, hash, needed },
  });
  return { ...subject, ok: true, ...(needed && { approvals_needed: needed }) };
}
