import { DAY_MS } from '@/lib/duration';
import { DEFAULT_PERIOD, type TimeFilter } from './filter';

// Every zone's offset, and every change of it, falls on a quarter of an hour. So times are stored as quarters since
// 1970, and a calendar says for each where it belongs in the viewer's zone.

export const QUARTER_MS = 900_000;
export const HOURS_IN_WEEK = 168;
const QUARTERS_IN_DAY = 96;
const MOST_DAYS_BY_HOUR = 2;
const MOST_DAYS_BY_DAY = 92;

/** A column of a chart over time. */
export interface Slot {
  /** ISO 8601. */
  start: string;
  /** Its first and last local date. */
  from: string;
  to: string;
  hour: number | null;
}

export interface Calendar {
  unit: 'hour' | 'day' | 'week';
  slots: Slot[];
  /** The quarter that the two tables start at. */
  first: number;
  /** Each quarter's slot; -1 outside the period, or the chosen weekday and hour. */
  slotOf: Int16Array;
  /** Each quarter's hour of the week, from Monday 00:00; -1 outside the period. */
  weekHourOf: Int16Array;
}

/** Gives the local quarter of a quarter in UTC. */
export function localClock(timeZone: string): (quarter: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  function offsetAt(quarter: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(quarter * QUARTER_MS)) ?? [];
    return (sign === '-' ? -1 : 1) * Math.round(Number(hours) * 4 + Number(minutes) / 15);
  }
  // Intl is slow, so it is asked for each quarter only on a day when the offset changes.
  let known = { day: Number.NaN, atStart: 0, atEnd: 0 };
  return (quarter) => {
    const day = Math.floor(quarter / QUARTERS_IN_DAY);
    if (day !== known.day) {
      known = { day, atStart: offsetAt(day * QUARTERS_IN_DAY), atEnd: offsetAt((day + 1) * QUARTERS_IN_DAY) };
    }
    return quarter + (known.atStart === known.atEnd ? known.atStart : offsetAt(quarter));
  };
}

export function hourOf(localQuarter: number): number {
  return Math.floor(localQuarter / 4) % 24;
}

export function formatHour(hour: number): string {
  return `${String(hour).padStart(2, '0')}:00`;
}

export function calendarOf(filter: TimeFilter, now: number): Calendar {
  const local = localClock(filter.time_zone);
  const nowQuarter = Math.floor(now / QUARTER_MS);
  const today = Math.floor(local(nowQuarter) / QUARTERS_IN_DAY);
  const period = filter.period ?? DEFAULT_PERIOD;
  const isLastDay = period === '24h' && !filter.from && !filter.to;
  const lastDay = filter.to ? dayOfDate(filter.to) : today;
  const periodDays = period === '24h' ? 1 : Number.parseInt(period, 10);
  const firstDay = filter.from ? dayOfDate(filter.from) : lastDay - periodDays + 1;
  const days = lastDay - firstDay + 1;
  const unit = days <= MOST_DAYS_BY_HOUR ? 'hour' : days <= MOST_DAYS_BY_DAY ? 'day' : 'week';

  const endOfHour = nowQuarter - (local(nowQuarter) % 4) + 4;
  const first = isLastDay ? endOfHour - QUARTERS_IN_DAY : (firstDay - 1) * QUARTERS_IN_DAY;
  const length = isLastDay ? QUARTERS_IN_DAY : Math.max(0, days + 2) * QUARTERS_IN_DAY;
  const [slotOf, weekHourOf] = [new Int16Array(length).fill(-1), new Int16Array(length).fill(-1)];
  const slots: Slot[] = [];
  let [slotKey, slotDay] = [Number.NaN, Number.NaN];
  for (let index = 0; index < length; index++) {
    const quarter = local(first + index);
    const day = Math.floor(quarter / QUARTERS_IN_DAY);
    if (!isLastDay && (day < firstDay || day > lastDay)) continue;
    // 1 January 1970 was a Thursday.
    const [weekday, hour] = [(day + 3) % 7, hourOf(quarter)];
    // An hour goes by its start in UTC, so the one that comes twice when the clocks go back has two slots.
    const key = unit === 'hour' ? first + index - (quarter % 4) : unit === 'day' ? day : day - weekday;
    if (key !== slotKey) {
      const start = new Date((first + index) * QUARTER_MS).toISOString();
      slots.push({ start, from: dateOfDay(day), to: dateOfDay(day), hour: unit === 'hour' ? hour : null });
    } else if (day !== slotDay) Object.assign(slots.at(-1) ?? {}, { to: dateOfDay(day) });
    [slotKey, slotDay] = [key, day];
    weekHourOf[index] = weekday * 24 + hour;
    if ((filter.weekday ?? weekday + 1) === weekday + 1 && (filter.hour ?? hour) === hour) {
      slotOf[index] = slots.length - 1;
    }
  }
  return { unit, slots, first, slotOf, weekHourOf };
}

/** Reading a typed array beyond its ends is many times slower than this test. */
export function lookUp(table: Int16Array, index: number): number {
  return index >= 0 && index < table.length ? (table[index] ?? -1) : -1;
}

function dayOfDate(date: string): number {
  return Date.parse(date) / DAY_MS;
}

function dateOfDay(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}
