import { type Json, textOf } from '@/lib/json';
import { EXPIRY_NEEDS, expirySeconds } from '@/lib/review/approval';
import { objectionToEventName } from './event';

// What the inputs of `wait` may be. The checker judges those that are written out, and the agent all of them.

/** The effect in which a wait keeps the id of the event that ended it. */
export const TAKEN_KEY = 'event taken';

const WAYS = ['for', 'until', 'event'];
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;

/** `input` is the one at fault, if one is. */
export function objectionToWays(given: string[]): { input?: string; message: string } | undefined {
  const [way, second] = WAYS.filter((name) => given.includes(name));
  if (!way) return { message: '"wait" needs one of the inputs "for", "until" and "event".' };
  if (second) {
    const limit = given.includes('event') ? ' To limit the wait for an event, give "expires".' : '';
    return { input: way, message: `"wait" takes only one of "${way}" and "${second}".${limit}` };
  }
  const input = way === 'event' ? undefined : ['where', 'expires'].find((name) => given.includes(name));
  return input ? { input, message: `"${input}" belongs to a wait for an "event".` } : undefined;
}

export function objectionToWaitInput(name: string, value: Json): string | undefined {
  if (name === 'event') return objectionToEventName(textOf(value));
  if (name === 'until') return readTime(textOf(value)).objection;
  if (name === 'expires' && expirySeconds(value) === undefined) return EXPIRY_NEEDS;
  if (name !== 'for' || waitSeconds(value) !== undefined) return undefined;
  return '"for" needs a duration of up to 365 days, such as 90s, 5m, 2h or 3d.';
}

/** A computed wait may well be zero. */
export function waitSeconds(duration: Json): number | undefined {
  return /^0+(\.0+)? ?[smhd]?$/.test(textOf(duration)) ? 0 : expirySeconds(duration);
}

/** Only a time that means the same on every machine. */
export function readTime(text: string): { time: number; objection?: undefined } | { objection: string } {
  const [, day, clock, zone] = TIME.exec(text.trim()) ?? [];
  if (!day) {
    return { objection: '"until" needs a time such as 2030-01-31T09:00:00Z or 2030-01-31T09:00:00+08:00.' };
  }
  const local = `${day}T${clock ?? '00:00'}`;
  if (!clock || !zone) {
    const lacks = clock ? 'no time zone' : 'no time of day';
    return {
      objection: `"until" is ambiguous, as it has ${lacks}. Write ${local}Z for UTC, or give an offset, as in ${local}+08:00.`,
    };
  }
  const offset = /^[zu]/i.test(zone) ? 'Z' : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  const time = Date.parse(local + offset);
  // Date.parse takes 30 February for a day in March.
  const exists = !Number.isNaN(time) && new Date(day).toISOString().startsWith(day);
  return exists ? { time } : { objection: `"until" is ${text.trim()}, and there is no such time.` };
}
