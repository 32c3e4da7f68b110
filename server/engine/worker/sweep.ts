import { timestamp } from '@/server/platform/database/times';
import { HELD } from '../store/hold';
import { type RunsOn, wakeRuns } from '../store/routing';
import type { Store } from '../store/store';

/**
 * Sends a job for each run that needs a worker and has none coming: its timer is due, or its worker is gone.
 * Raising the epoch shuts out a worker that was only frozen. `only` limits it to a command's own runs.
 */
export async function sweep(store: Store, only: string[] | undefined): Promise<void> {
  const { database, queue, bus, key, lane } = store;
  const sweepSql = `
    WITH live AS MATERIALIZED (${queue.liveJobsSql(lane)}), stranded AS (
      SELECT id, epoch FROM "Run" r
      WHERE "wakeAt" <= $1::text::timestamp AND ($2::text[] IS NULL OR id = ANY($2)) AND (sealed IS NULL OR $3::boolean)
        AND job IS DISTINCT FROM ${HELD}
        AND NOT EXISTS (SELECT FROM live WHERE live.run_id = r.id AND (r.job IS NULL OR live.id = r.job)
          AND (live.active OR live.labels IS NOT DISTINCT FROM r."runsOn"))
      LIMIT 1000
    )
    UPDATE "Run" r SET job = NULL, epoch = r.epoch + 1 FROM stranded
    WHERE r.id = stranded.id AND r.epoch = stranded.epoch AND r."wakeAt" <= $1::text::timestamp
    RETURNING r.id, r."runsOn"`;

  const woken = await database.transaction(async (sql) => {
    const rows = await sql.query<{ id: string; runsOn: RunsOn }>(sweepSql, [
      timestamp(Date.now()),
      only ?? null,
      !key.mismatch,
    ]);
    await wakeRuns(store, sql, rows);
    return rows.length;
  });
  if (woken > 0) bus.publish({ type: 'jobs' });
}
