import { HELD } from '@/server/engine/store/hold';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { advance, SCHEDULE_ROWS, type ScheduleRow } from '../schedules/cursor';

/** What was still to happen when the backup was made, and so may have happened since. */
export interface Held {
  /** Without their children. */
  runs: string[];
  /** The routines whose ticks since the backup start no run. */
  schedules: string[];
  /** Events, and runs that had ended, which no trigger will see. */
  events: string[];
  run_ends: string[];
  notifications: number;
}

const HOLD_RUNS = `
  WITH held AS (
    UPDATE "Run" SET job = ${HELD} WHERE status IN ('queued', 'running', 'waiting', 'needs_review') OR "wakeAt" IS NOT NULL
    RETURNING id, "parentId"
  ), noted AS (
    INSERT INTO "Comment" ("runId", "reviewId", author, text, "createdAt")
    SELECT run, review, 'owner', $1::text || ' It is held until a person decides a review of it, cancels it, or runs "routinely resume ' || id || '".', $2::text::timestamp
    FROM (
      SELECT id, id AS run, NULL AS review FROM held
      UNION ALL SELECT held.id, NULL, v.id FROM held JOIN "Review" v ON v."runId" = held.id AND v."closedAt" IS NULL) places
  )
  SELECT id FROM held h WHERE NOT EXISTS (SELECT FROM held WHERE id = h."parentId") ORDER BY id`;

/** Leaves nothing in a restored database that would start a side effect of the past by itself. */
export async function holdWhatWasUnderWay(sql: Sql, createdAt: string): Promise<Held> {
  const now = Date.now();
  const ids = async (text: string, ...values: unknown[]): Promise<string[]> =>
    (await sql.query<{ id: string }>(text, values)).map(({ id }) => id);

  const warning = `This run was restored from a backup of ${createdAt}, and may have gone on since. Check what it did.`;
  const runs = await ids(HOLD_RUNS, warning, timestamp(now));

  const due = await sql.query<ScheduleRow>(`${SCHEDULE_ROWS} WHERE s."nextAt" <= $1::text::timestamp`, [
    timestamp(now),
  ]);
  for (const row of due) await advance(sql, row, now, { catchUp: 'none' });
  const starting = await ids(`
    UPDATE "Tick" t SET outcome = 'missed', reason = 'down' FROM "Routine" r
    WHERE r.id = t."routineId" AND outcome = 'starting' RETURNING r.name AS id`);

  const events = await ids('UPDATE "StreamEvent" SET "isPending" = false WHERE "isPending" RETURNING id');
  const runEnds = await ids('DELETE FROM "RunEnd" RETURNING "runId" AS id');
  const notices = await ids(
    `UPDATE "Notice" SET status = 'failed', reason = $1, "nextAt" = NULL WHERE "nextAt" IS NOT NULL RETURNING id`,
    'It was restored from a backup, and may have been sent since.',
  );
  await sql.script('DELETE FROM "Happening"');
  // Or the first pruning would delete the old runs that the backup was restored for.
  await sql.script(`DELETE FROM "Setting" WHERE name = 'retention'`);
  return {
    runs,
    schedules: [...new Set([...due.map(({ name }) => name), ...starting])].sort(),
    events,
    run_ends: runEnds,
    notifications: notices.length,
  };
}
