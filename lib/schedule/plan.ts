import { lastTicks } from './cron';
import { MAX_CAUGHT_UP, type Schedule } from './schedule';
import type { TickOutcome, TickReason } from './tick';

/** A tick that a server sees within this time is not missed, so a restart loses none. */
const ON_TIME_MS = 60_000;

export interface PlannedTick {
  at: number;
  until?: number;
  outcome: Exclude<TickOutcome, 'ran'>;
  reason?: TickReason;
}

interface Situation {
  /** The first instant that is not recorded yet. */
  cursor: number;
  now: number;
  pausedAt?: number;
  /** Why no run may start now, if none may. */
  hindrance?: TickReason;
}

/** What becomes of each tick from the cursor until now, oldest first. Those beyond the limit share one entry. */
export function planTicks(schedule: Schedule, { cursor, now, pausedAt, hindrance }: Situation): PlannedTick[] {
  const instants = lastTicks(schedule, cursor, now, MAX_CAUGHT_UP + 1);
  const until = instants.length > MAX_CAUGHT_UP ? instants.shift() : undefined;

  function decide(at: number, isWanted: boolean): PlannedTick {
    if (pausedAt !== undefined && at >= pausedAt) return { at, outcome: 'skipped', reason: 'paused' };
    if (!isWanted) return { at, outcome: 'missed', reason: 'down' };
    const reason = pausedAt === undefined ? hindrance : 'paused';
    if (reason) return { at, outcome: 'skipped', reason };
    return now - at < ON_TIME_MS ? { at, outcome: 'starting' } : { at, outcome: 'starting', reason: 'down' };
  }

  const { catchUp } = schedule;
  const ticks = instants.map((at) =>
    decide(at, now - at < ON_TIME_MS || catchUp === 'all' || (catchUp === 'latest' && at === instants.at(-1))),
  );
  return until === undefined ? ticks : [{ ...decide(cursor, false), ...(until > cursor && { until }) }, ...ticks];
}
