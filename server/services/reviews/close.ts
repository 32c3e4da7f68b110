import type { ReviewClosing } from '@/lib/run/events';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';

/** Closes a review that belongs to no run. Of two who do so at once, the second is refused. */
export async function closeReview(sql: Sql, id: string, { outcome, by, comment }: ReviewClosing): Promise<void> {
  const closed = await sql.query(
    `UPDATE "Review" SET "closedAt" = $2::text::timestamp, outcome = $3, "closedBy" = $4, comment = $5
     WHERE id = $1 AND "closedAt" IS NULL RETURNING id`,
    [id, timestamp(Date.now()), outcome, by ?? null, comment || null],
  );
  if (closed.length === 0) throw new UserError('conflict', 'This review was already decided.');
}
