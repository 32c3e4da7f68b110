import { Cron } from 'croner';
import { isTimeZone } from '@/lib/time-zone';
import type { Timing } from './schedule';

const FIELDS = ['minute', 'hour', 'day of the month', 'month', 'day of the week'];
const FIELD_VALUES = [
  '0 to 59',
  '0 to 23',
  '1 to 31, or L for the last',
  '1 to 12, or JAN to DEC',
  '0 to 7, or SUN to SAT',
];
const NICKNAMES = ['@hourly', '@daily', '@midnight', '@weekly', '@monthly', '@yearly', '@annually'];
const MAX_LENGTH = 500;

// With no function to call, croner sets no timer. It would read text with a colon as a date, which no field allows.
const compile = (cron: string, timezone = 'UTC'): Cron =>
  new Cron(cron, {
    mode: '5-part',
    // By default, croner skips or repeats a listed time, as in "30 1,13 * * *", when the clocks change.
    fixedTimeRule: 'no-wildcard',
    ...(timezone === 'UTC' ? { utcOffset: 0 } : { timezone }),
  });

function parses(cron: string): boolean {
  try {
    return !cron.includes(':') && compile(cron) !== undefined;
  } catch {
    return false;
  }
}

/** With one space between its fields. */
export const tidyCron = (text: string): string => text.trim().split(/\s+/).join(' ');

/** What is wrong with tidy cron text, as sentences, if anything is. */
export function faultOfCron(cron: string): string | undefined {
  if (cron.length > MAX_LENGTH) return `Cron text is at most ${MAX_LENGTH} characters long.`;
  if (NICKNAMES.includes(cron)) return undefined;
  if (cron.startsWith('@')) return `"${cron}" is no schedule. Write five fields, or one of ${NICKNAMES.join(', ')}.`;
  const fields = cron === '' ? [] : cron.split(' ');
  if (fields.length !== FIELDS.length) {
    const advice = NICKNAMES.includes(`@${cron}`)
      ? `Write "@${cron}", in quotes.`
      : fields.length > FIELDS.length
        ? 'There is no field for seconds, years or the zone.'
        : '"0 9 * * MON-FRI" is 09:00 on weekdays.';
    return `Cron text has five fields (${FIELDS.join(', ')}), but this has ${fields.length}. ${advice}`;
  }
  // Each field is tried alone, so that the message can name it.
  for (const [index, field] of fields.entries()) {
    if (/^[\w*?,/#-]+$/.test(field) && parses(FIELDS.map((_, other) => (other === index ? field : '*')).join(' ')))
      continue;
    const forms = 'Write *, a value, a list (1,2), a rising range (1-5) or steps (*/5, 1-9/2).';
    return `"${field}" cannot be the ${FIELDS[index]}, which is ${FIELD_VALUES[index]}. ${forms}`;
  }
  // A crontab wants both days to match if either starts with "*", and croner wants only one.
  const days = [fields[2], fields[4]];
  if (days.some((day) => day?.startsWith('*/')) && days.every((day) => day !== '*' && day !== '?')) {
    return 'With "*/" in one day field and days in the other, schedulers disagree on whether both must match. Write * in one of them, or a range such as 1-31/2 to run on the days of either.';
  }
  return compile(cron).nextRun(new Date(0)) ? undefined : 'This date never comes: none of these months has that day.';
}

/** Only some versions of Node take an offset as a zone, and it would not follow a change of the clocks. */
export function isNamedZone(name: string): boolean {
  return /^[a-z]/i.test(name) && isTimeZone(name);
}

/** The instants after `after`, in milliseconds, for as long as they are asked for. The timing must be sound. */
function* ticksAfter({ cron, timezone }: Timing, after: number): Generator<number, undefined> {
  const compiled = compile(cron, timezone);
  for (let at = compiled.nextRun(new Date(after)); at; at = compiled.nextRun(at)) yield at.getTime();
}

export function nextTicks(timing: Timing, after: number, count: number): number[] {
  const ticks: number[] = [];
  for (const at of ticksAfter(timing, after)) if (ticks.push(at) >= count) break;
  return ticks;
}

/** The last `count` instants from `first` to `last`, both included. The work hardly grows with the time between them. */
export function lastTicks(timing: Timing, first: number, last: number, count: number): number[] {
  const plenty = 4 * count;
  // The span before `last` doubles until it holds enough, and is halved back if it holds far too many.
  let [tooShort, tooLong] = [0, Number.POSITIVE_INFINITY];
  for (let span = count * 60_000; ; span = Math.min(2 * tooShort, Math.round((tooShort + tooLong) / 2))) {
    const from = Math.max(first, last - span);
    const ticks: number[] = [];
    for (const at of ticksAfter(timing, from - 1)) if (at > last || ticks.push(at) > plenty) break;
    if (ticks.length > plenty) tooLong = span;
    else if (ticks.length >= count || from === first) return ticks.slice(-count);
    else tooShort = span;
  }
}
