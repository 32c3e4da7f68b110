import { DAY_MS } from '@/lib/duration';
import type { Pruned, Retention } from '@/lib/retention';
import type { Database } from '@/server/platform/database/database';
import { groupsBefore } from './families';
import { horizonsOf } from './horizons';
import { expiredLogs, HAS_LOG, removeLog } from './logs';
import { removeEvents, removeSpentMarks, removeTicksAndDeliveries } from './records';
import { expiredRuns, removeRuns } from './runs';

interface Pruning {
  isDryRun?: boolean;
  now?: number;
  /** Asked before each batch. */
  mayGoOn?(): Promise<boolean>;
  /** Counted into, so that the caller knows what went before a failure. */
  pruned?: Pruned;
}

export async function prune(
  database: Database,
  { runs, logs }: Retention,
  { isDryRun = false, now = Date.now(), mayGoOn = async () => true, pruned = { runs: 0, logs: 0 } }: Pruning = {},
): Promise<Pruned> {
  const horizons = runs === undefined ? undefined : await horizonsOf(database, runs, now);
  if (horizons) {
    if (!isDryRun) await removeSpentMarks(database);
    for await (const group of groupsBefore(database, horizons.runs)) {
      if (!(await mayGoOn())) return pruned;
      pruned.runs += isDryRun
        ? (await expiredRuns(database, group, horizons)).length
        : await removeRuns(database, group, horizons);
    }
    if (!isDryRun && (await mayGoOn())) {
      await removeEvents(database, horizons);
      await removeTicksAndDeliveries(database, horizons);
    }
  }
  if (logs === undefined) return pruned;
  const before = now - logs * DAY_MS;
  for await (const group of groupsBefore(database, before, HAS_LOG)) {
    if (!(await mayGoOn())) break;
    const counted = new Set(isDryRun && horizons ? await expiredRuns(database, group, horizons) : []);
    for (const id of await expiredLogs(database, group, before)) {
      if (isDryRun ? !counted.has(id) : await removeLog(database, id, before)) pruned.logs++;
    }
  }
  return pruned;
}
