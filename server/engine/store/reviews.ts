import type { RunEvent } from '@/lib/run/events';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';

export type ReviewEvent = Extract<RunEvent, { type: 'review.opened' | 'review.closed' }>;

export function writeReview(sql: Sql, runId: string, event: ReviewEvent): Promise<unknown> {
  const at = timestamp(event.at);
  if (event.type === 'review.closed') {
    if (event.passesTo) return sql.query('UPDATE "Review" SET step = $2 WHERE id = $1', [event.id, event.passesTo]);
    return sql.query(
      'UPDATE "Review" SET "closedAt" = $2::text::timestamp, outcome = $3, "closedBy" = $4, comment = $5 WHERE id = $1',
      [event.id, at, event.outcome, event.by ?? null, event.comment ?? null],
    );
  }
  const { id, kind, title, error, expiresAt, gate } = event.review;
  const voting = [gate?.approvers ?? [], gate?.quorum ?? 1, gate?.editors ?? []];
  return sql.query(
    `WITH RECURSIVE above AS (
       SELECT "parentId", actor FROM "Run" WHERE id = $2 AND cardinality($9::text[]) > 0
       UNION ALL SELECT r."parentId", r.actor FROM "Run" r JOIN above ON r.id = above."parentId")
     INSERT INTO "Review" (id, "runId", routine, step, kind, title, "errorType", "createdAt", "expiresAt", approvers, quorum, barred)
     SELECT $1, id, routine, $3, $4, $5, $6, $7::text::timestamp, $8::text::timestamp, $9::text[], $10::int,
       ARRAY(SELECT actor FROM above WHERE "parentId" IS NULL) || $11::text[]
     FROM "Run" WHERE id = $2`,
    [id, runId, event.step, kind, title, error?.type ?? null, at, timestamp(expiresAt), ...voting],
  );
}
