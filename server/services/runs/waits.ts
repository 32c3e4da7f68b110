import type { RunReport } from '@/lib/run/report';
import type { SlotWait } from '@/lib/run/slot';
import { hasEnded } from '@/lib/run/status';
import { timestamp } from '@/server/platform/database/times';
import type { App } from '../app';
import { workerWaitOf } from '../workers/placement';
import { isHeld } from './held';
import { type RunRecord, reportOf } from './records';

const MAX_HOLDERS = 10;

/** Null unless the run waits for a `concurrency` slot. */
export async function slotWaitOf({ database, queue, lane }: App, id: string): Promise<SlotWait | null> {
  const [line] = await database.query<Omit<SlotWait, 'holders'> & { slot: string }>(
    `SELECT slot, "slotKey" AS key, "slotLimit" AS limit,
       (SELECT count(*)::int FROM "Run" WHERE slot = r.slot AND "slotState" = 'waiting' AND "slotTurn" < r."slotTurn") AS ahead
     FROM "Run" r WHERE id = $1 AND "slotState" = 'waiting'`,
    [id],
  );
  if (!line) return null;
  const { slot, ...wait } = line;
  // A server's sweep needs a moment to find a run whose timer is due.
  const overdue = timestamp(Date.now() - 5_000);
  const holders = await database.query<SlotWait['holders'][number]>(
    `SELECT id, status, coalesce("wakeAt" <= $2::text::timestamp, false)
       AND NOT EXISTS (SELECT FROM (${queue.liveJobsSql(lane)}) live WHERE run_id = r.id) AS is_stranded
     FROM "Run" r WHERE slot = $1 AND "slotState" = 'held' ORDER BY id LIMIT ${MAX_HOLDERS}`,
    [slot, overdue],
  );
  return { ...wait, holders };
}

export async function withWaits(app: App, record: RunRecord): Promise<RunReport> {
  const report = reportOf(record);
  if (!hasEnded(report.status) && (await isHeld(app, report.id))) report.is_held = true;
  const wait = report.status === 'queued' && record.state.routine.concurrency && (await slotWaitOf(app, report.id));
  if (wait) return { ...report, waits_for: wait };
  const forWorker = !hasEnded(report.status) && !report.is_held && (await workerWaitOf(app, report.id));
  return forWorker ? { ...report, waits_for_worker: forWorker } : report;
}
