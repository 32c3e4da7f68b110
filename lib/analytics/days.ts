import { localClock, QUARTER_MS } from './calendar';

const QUARTERS_IN_DAY = 96;

export interface Days {
  /** Local dates, both included. */
  from?: string;
  to?: string;
  time_zone?: string;
}

/** The first instant of `from`, and the first after `to`. */
export function spanOf({ from, to, time_zone = 'UTC' }: Days): { start?: number; end?: number } {
  if (!from && !to) return {};
  const local = localClock(time_zone);
  function startOf(date: string, later: number): number {
    const midnight = Date.parse(date) / QUARTER_MS + later * QUARTERS_IN_DAY;
    // No zone is a day ahead, and in some a day has no 00:00.
    let quarter = midnight - QUARTERS_IN_DAY;
    while (local(quarter) < midnight) quarter++;
    return quarter * QUARTER_MS;
  }
  return { start: from ? startOf(from, 0) : undefined, end: to ? startOf(to, 1) : undefined };
}
