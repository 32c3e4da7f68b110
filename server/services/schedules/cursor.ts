import { nextTicks } from '@/lib/schedule/cron';
import { planTicks } from '@/lib/schedule/plan';
import type { Schedule } from '@/lib/schedule/schedule';
import type { TickReason } from '@/lib/schedule/tick';
import type { Sql } from '@/server/platform/database/database';
import { inMilliseconds, timestamp } from '@/server/platform/database/times';

export interface ScheduleRow {
  id: number;
  name: string;
  definition: string | null;
  nextAt: number | null;
  pausedAt: number | null;
}

export const SCHEDULE_ROWS = `
  SELECT r.id, r.name, s.definition, ${inMilliseconds('s."nextAt"')} AS "nextAt", ${inMilliseconds('s."pausedAt"')} AS "pausedAt"
  FROM "Schedule" s JOIN "Routine" r ON r.id = s."routineId"`;

export const scheduleOf = ({ definition }: Pick<ScheduleRow, 'definition'>): Schedule | undefined =>
  definition === null ? undefined : JSON.parse(definition);

export const cursorAfter = (schedule: Schedule | undefined, now: number): string | null =>
  timestamp(schedule && nextTicks(schedule, now, 1)[0]);

/** Locks a routine's row for the transaction, and makes it if need be. */
export async function lockSchedule(sql: Sql, name: string): Promise<ScheduleRow> {
  await sql.query(`INSERT INTO "Routine" (name, latest) VALUES ($1, 0) ON CONFLICT DO NOTHING`, [name]);
  await sql.query(
    `INSERT INTO "Schedule" ("routineId") SELECT id FROM "Routine" WHERE name = $1 ON CONFLICT DO NOTHING`,
    [name],
  );
  const [row] = await sql.query<ScheduleRow>(`${SCHEDULE_ROWS} WHERE r.name = $1 FOR UPDATE OF s`, [name]);
  if (!row) throw new Error(`The routine "${name}" was renamed while its schedule was read.`);
  return row;
}

// A run keeps the name that it started under, so after a rename it is found by its tick.
const HOLDING_BACK = `
  SELECT NULL AS id FROM "Tick" WHERE "routineId" = $1 AND outcome = 'starting'
  UNION ALL
  SELECT id FROM "Run" WHERE status IN ('queued', 'running', 'waiting') AND NOT "isDraft" AND (routine = $2 OR id = (
    SELECT "runId" FROM "Tick" WHERE "routineId" = $1 AND "runId" IS NOT NULL ORDER BY at DESC LIMIT 1))
  LIMIT 1`;

const RECORD_TICKS = `
  WITH recorded AS (
    INSERT INTO "Tick" ("routineId", at, until, outcome, reason, "runId")
    SELECT $1, * FROM json_to_recordset($2::text::json) AS new (at timestamp, until timestamp, outcome text, reason text, run text)
    ON CONFLICT DO NOTHING)
  UPDATE "Schedule" SET "nextAt" = $3::text::timestamp WHERE "routineId" = $1`;

/**
 * Records the ticks of a locked row up to now, and moves its cursor past them. Their fate is settled here, under the
 * lock, so that two servers cannot decide differently. The runs are started after the commit.
 */
export async function advance(
  sql: Sql,
  row: ScheduleRow,
  now: number,
  { catchUp, hindrance }: { catchUp?: Schedule['catchUp']; hindrance?: TickReason } = {},
): Promise<void> {
  const schedule = scheduleOf(row);
  if (!schedule || row.nextAt === null || row.nextAt > now) return;
  const mayOverlap = schedule.overlap === 'allow' || row.pausedAt !== null;
  const [holder] = mayOverlap ? [] : await sql.query<{ id: string | null }>(HOLDING_BACK, [row.id, row.name]);
  const ticks = planTicks(
    { ...schedule, catchUp: catchUp ?? schedule.catchUp },
    { cursor: row.nextAt, now, pausedAt: row.pausedAt ?? undefined, hindrance: hindrance ?? (holder && 'overlap') },
  ).map((tick) => ({
    ...tick,
    at: timestamp(tick.at),
    until: timestamp(tick.until),
    run: tick.reason === 'overlap' ? holder?.id : null,
  }));
  await sql.query(RECORD_TICKS, [row.id, JSON.stringify(ticks), cursorAfter(schedule, now)]);
}
