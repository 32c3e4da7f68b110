import { randomUUID, timingSafeEqual } from 'node:crypto';
import { UserError } from '@/server/platform/errors';
import type { Key } from '@/server/platform/secrets/key';
import type { App } from '../app';

export interface Visitor {
  address: string;
  deviceCookie: string | undefined;
  /** For better-auth. */
  headers: Headers;
}

const WINDOW_MS = 15 * 60_000;

/** Wrong passwords in a window. */
const LIMITS = { device: 10, pair: 10, address: 50, person: 50 };

interface Counter {
  kind: keyof typeof LIMITS;
  of: string;
}

export class TooManyTries extends UserError {
  constructor(readonly seconds: number) {
    super('forbidden', `Too many wrong passwords. Try again in ${Math.ceil(seconds / 60)} min.`);
  }
}

/**
 * A browser in which the person has signed in before has a count of its own, which no stranger can use up.
 * For the others the narrowest count comes first, so that one address cannot use up the person's.
 */
export function countersFor(person: string, address: string, device: string | undefined): Counter[] {
  if (device) return [{ kind: 'device', of: device }];
  return [
    { kind: 'pair', of: `${address} ${person}` },
    { kind: 'address', of: address },
    { kind: 'person', of: person },
  ];
}

/**
 * Counts a try before its password is checked, so that tries sent at once cannot pass the limit.
 * A refused try does not lengthen the wait. Call the result when the password was right.
 */
export async function countTry({ database, key }: App, counters: Counter[]): Promise<() => Promise<void>> {
  const now = Date.now();
  const { signInCount } = database.prisma;
  await signInCount.deleteMany({ where: { endsAt: { lte: new Date(now) } } });
  const keys: string[] = [];
  for (const { kind, of } of counters) {
    // Keyed, since people type their password into the field for the name.
    const hash = key.digest(`${kind} ${of}`);
    const { count, endsAt } = await signInCount.upsert({
      where: { key: hash },
      create: { key: hash, count: 1, endsAt: new Date(now + WINDOW_MS) },
      update: { count: { increment: 1 } },
    });
    if (count > LIMITS[kind]) throw new TooManyTries(Math.ceil((endsAt.getTime() - now) / 1000));
    keys.push(hash);
  }
  return async () => {
    for (const hash of keys) await signInCount.updateMany({ where: { key: hash }, data: { count: { decrement: 1 } } });
  };
}

export function deviceCookieFor(key: Key, person: string, id: string = randomUUID()): string {
  return `${id}.${key.digest(`device ${id} ${person}`)}`;
}

/** The browser's id, if this server gave it the cookie for that person. */
export function deviceOf(key: Key, person: string, cookie = ''): string | undefined {
  const [id = ''] = cookie.split('.');
  const [given, expected] = [Buffer.from(cookie), Buffer.from(deviceCookieFor(key, person, id))];
  return given.length === expected.length && timingSafeEqual(given, expected) ? id : undefined;
}
