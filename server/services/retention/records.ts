import { runIdAt } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { ask, deleteInBatches } from './batches';
import type { Horizons } from './horizons';

const ROWS_IN_BATCH = 100;
const RUN_IS_GONE = 'NOT EXISTS (SELECT FROM "Run" WHERE id = t."runId" OFFSET 0)';

// The newest tick stays, for the schedule to show. It is the cursor that keeps a tick from firing again, not this row.
const OLD_TICKS = `"routineId" = $1 AND at < $2::text::timestamp AND outcome <> 'starting' AND ${RUN_IS_GONE}
  AND at < (SELECT max(at) FROM "Tick" WHERE "routineId" = $1)`;

const OLD_DELIVERIES = `id < $1 AND "createdAt" < $2::text::timestamp AND ${RUN_IS_GONE} ORDER BY id`;

const REMOVE_EVENTS = `
  WITH old AS (
    SELECT * FROM (SELECT number, "createdAt" FROM "StreamEvent" WHERE number > $1 ORDER BY number LIMIT ${ROWS_IN_BATCH}) page
    WHERE "createdAt" < $2::text::timestamp
  ), removed AS (
    DELETE FROM "StreamEvent" WHERE number = ANY(ARRAY(SELECT number FROM old)) AND NOT "isPending"
      AND (key IS NULL OR "createdAt" < $3::text::timestamp)
  ) SELECT max(number) AS last FROM old`;

export async function removeEvents(sql: Sql, { events, keys }: Horizons): Promise<void> {
  type Page = { last: number | null };
  for (let after: number | null = 0; after !== null; ) {
    const [page]: Page[] = await ask<Page>(sql, REMOVE_EVENTS, [after, timestamp(events), timestamp(keys)]);
    after = page?.last ?? null;
  }
}

/** Each stays for as long as the run that it started. */
export async function removeTicksAndDeliveries(sql: Sql, { runs, keys }: Horizons): Promise<void> {
  for (const { id } of await ask<{ id: number }>(sql, 'SELECT "routineId" AS id FROM "Schedule"', [])) {
    await deleteInBatches(sql, 'Tick', ROWS_IN_BATCH, OLD_TICKS, [id, timestamp(runs)]);
  }
  await deleteInBatches(sql, 'Delivery', ROWS_IN_BATCH, OLD_DELIVERIES, [runIdAt(keys), timestamp(keys)]);
}

/** The roll-up clears marks only within its blocks, and a project that keeps few runs never fills one. */
export function removeSpentMarks(sql: Sql): Promise<void> {
  const unsealed = `"runId" > (SELECT coalesce(max("lastId"), '') FROM "RunBlock")`;
  return deleteInBatches(sql, 'StaleRun', 10 * ROWS_IN_BATCH, `${unsealed} AND ${RUN_IS_GONE}`, []);
}
