import { MAX_BULK } from '@/lib/review/decision';
import {
  describeClosing,
  type ReviewGroup,
  type ReviewKind,
  type ReviewOutcome,
  type ReviewPage,
  type ReviewSummary,
} from '@/lib/review/review';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { mineCondition } from './mine';

const MAX_GROUPS = 50;

export interface ReviewFilter {
  state: 'open' | 'closed';
  /** Of the open ones, only those that wait for the caller. */
  mine?: boolean;
  kind?: ReviewKind;
  routine?: string;
  step?: string;
  errorType?: string;
  run?: string;
  cursor?: string | null;
  limit: number;
}

export async function listReviews(app: App, actor: Actor, filter: ReviewFilter): Promise<ReviewPage> {
  const { state, cursor, limit } = filter;
  const { conditions, values } = conditionsOf(filter);
  if (filter.mine && state === 'open') conditions.push(await mineCondition(app, actor, values));
  const groups = state === 'open' && !cursor ? await groupsOf(app, conditions, values) : [];
  if (cursor) {
    // A review that has closed since it ended a page of open ones still marks its place there.
    const key = `${state === 'open' ? '' : '"closedAt", '}"createdAt", id`;
    conditions.push(`(${key}) < (SELECT ${key} FROM "Review" WHERE id = $${values.push(cursor)})`);
  }
  // Ordered as the indexes are, also where "closedAt" is null throughout, so that a page reads only its own rows.
  const ids = await app.database.query<{ id: string }>(
    `SELECT id FROM "Review" WHERE ${conditions.join(' AND ')}
     ORDER BY "closedAt" DESC, "createdAt" DESC, id DESC LIMIT $${values.push(limit + 1)}`,
    values,
  );
  const page = ids.slice(0, limit).map(({ id }) => id);
  const rows = await readReviews(app, page);
  const items = await withApprovers(app, page.flatMap((id) => rows.get(id) ?? []).map(summaryOf));
  return { items, groups, next_cursor: ids.length > limit ? (page.at(-1) ?? null) : null };
}

function conditionsOf({ state, kind, routine, step, errorType, run }: ReviewFilter): {
  conditions: string[];
  values: unknown[];
} {
  const given = Object.entries({ kind, routine, step, errorType, runId: run }).filter(([, value]) => value);
  const equalities = given.map(([column], index) => `"${column}" = $${index + 1}`);
  return {
    conditions: [`"closedAt" IS ${state === 'open' ? '' : 'NOT '}NULL`, ...equalities],
    values: given.map(([, value]) => value),
  };
}

function groupsOf({ database }: App, conditions: string[], values: unknown[]): Promise<ReviewGroup[]> {
  return database.query<ReviewGroup>(
    `SELECT routine, step, "errorType" AS error_type, count(*)::int AS count,
       to_json((array_agg(id ORDER BY "createdAt" DESC, id DESC))[1:${MAX_BULK}]) AS ids
     FROM "Review" WHERE ${conditions.join(' AND ')} AND kind IN ('failure', 'heal')
     GROUP BY 1, 2, 3 HAVING count(*) > 1 ORDER BY 4 DESC, 1, 2, 3 LIMIT ${MAX_GROUPS}`,
    [...values],
  );
}

export async function countMyReviews(app: App, actor: Actor): Promise<number> {
  const values: unknown[] = [];
  const mine = await mineCondition(app, actor, values);
  const [row] = await app.database.query<{ count: number }>(
    `SELECT count(*)::int AS count FROM "Review" WHERE "closedAt" IS NULL AND ${mine}`,
    values,
  );
  return row?.count ?? 0;
}

export async function readReviews({ database }: App, ids: string[]): Promise<Map<string, Review>> {
  const rows = await database.prisma.review.findMany({ where: { id: { in: ids } } });
  return new Map(rows.map((row) => [row.id, row]));
}

export async function readReview(app: App, id: string): Promise<Review> {
  const row = (await readReviews(app, [id])).get(id);
  if (!row) throw noSuchReview(id);
  return row;
}

export function alreadyClosed(row: Review): UserError {
  const { closed } = summaryOf(row);
  return new UserError('conflict', `This review was already ${closed ? describeClosing(closed) : 'closed'}.`);
}

export function noSuchReview(id: string): UserError {
  return new UserError('not-found', `There is no review "${id}". "routinely reviews list" shows the open ones.`);
}

/** A review's row names only the last of a quorum. */
async function withApprovers({ database }: App, reviews: ReviewSummary[]): Promise<ReviewSummary[]> {
  const passed = reviews.filter(({ quorum, closed }) => quorum > 1 && closed?.outcome === 'approve');
  if (passed.length === 0) return reviews;
  const votes = await database.prisma.reviewVote.findMany({
    where: { reviewId: { in: passed.map(({ id }) => id) } },
    select: { reviewId: true, who: true },
    orderBy: [{ at: 'asc' }, { who: 'asc' }],
  });
  return reviews.map((review) => {
    const approved_by = votes.filter(({ reviewId }) => reviewId === review.id).map(({ who }) => who);
    return review.closed && approved_by.length > 1 ? { ...review, closed: { ...review.closed, approved_by } } : review;
  });
}

export async function fullSummaryOf(app: App, row: Review): Promise<ReviewSummary> {
  const summary = summaryOf(row);
  return (await withApprovers(app, [summary]))[0] ?? summary;
}

export function summaryOf(row: Review): ReviewSummary {
  const { id, routine, step, title, closedAt, comment, assignee, approvers, quorum } = row;
  return {
    id,
    kind: row.kind as ReviewKind,
    run: row.runId,
    routine,
    step,
    title,
    error_type: row.errorType,
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt?.toISOString() ?? null,
    assignee,
    approvers,
    quorum,
    closed: closedAt && {
      at: closedAt.toISOString(),
      outcome: row.outcome as ReviewOutcome,
      by: row.closedBy,
      comment,
    },
  };
}
