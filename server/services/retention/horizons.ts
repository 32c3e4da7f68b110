import { DAY_MS } from '@/lib/duration';
import { runIdAt } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';
import { inMilliseconds, timestamp } from '@/server/platform/database/times';
import { ask } from './batches';
import { IS_OVER } from './families';

/** Longer than senders of webhooks go on retrying. */
const KEY_DAYS = 7;
const RUNS_IN_PAGE = 2_000;

/** What is older than these times may go. */
export interface Horizons {
  runs: number;
  /** For whatever stops a request from taking effect twice. */
  keys: number;
  events: number;
}

// A trigger that was cut off is handled again, and only the key of the run that it started keeps that from starting another.
const OLDEST_PENDING = `SELECT ${inMilliseconds(`least(
  (SELECT min(at) FROM "Tick" WHERE outcome = 'starting'),
  (SELECT "createdAt" FROM "StreamEvent" WHERE "isPending" ORDER BY number LIMIT 1),
  (SELECT min("endedAt") FROM "RunEnd"))`)} AS at`;

const OLDEST_LIVE = `
  SELECT max(id) AS last, ${inMilliseconds(`min("createdAt") FILTER (WHERE ${IS_OVER} IS NOT TRUE)`)} AS at
  FROM (SELECT * FROM "Run" WHERE id > $1 AND id < $3 ORDER BY id LIMIT ${RUNS_IN_PAGE}) r`;

export async function horizonsOf(sql: Sql, days: number, now: number): Promise<Horizons> {
  const [pending] = await ask<{ at: number | null }>(sql, OLDEST_PENDING, []);
  const runs = Math.min(now - days * DAY_MS, pending?.at ?? now);
  return { runs, keys: Math.min(runs, now - KEY_DAYS * DAY_MS), events: await oldestLiveStart(sql, runs) };
}

/** A `wait` reads every event since its run was made, also after a resume. */
async function oldestLiveStart(sql: Sql, before: number): Promise<number> {
  type Page = { last: string | null; at: number | null };
  for (let after = ''; ; ) {
    const [page]: Page[] = await ask<Page>(sql, OLDEST_LIVE, [after, timestamp(before), runIdAt(before)]);
    if (!page?.last || page.at !== null) return Math.min(before, page?.at ?? before);
    after = page.last;
  }
}
