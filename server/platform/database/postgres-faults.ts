import { codeOf, messageOf, Outage, UserError } from '../errors';
import { type DriverFault, diskIsFull, isDiskFull } from './outages';
import { SILENT } from './silence';

export const POOL_SIZE = 10;
/** pg also applies it to the wait for a connection of a full pool. */
export const CONNECT_TIMEOUT_MS = 5_000;

/** A broken connection, a server that stops, starts or has become a standby, and Node's and Prisma's words. */
const LOST_CODES =
  /^(?:08\w+|57P0[1-3]|25P03|25006|E(?:CONN\w+|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOST\w+|NET\w+|NOENT)|DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;
/** pg gives these no code. */
const LOST_MESSAGES = /^(?:Connection terminated|timeout exceeded when|timeout expired|Client has encountered a conn)/;
const POOL_WAIT_OVER = 'timeout exceeded when trying to connect';
const TOO_MANY_CONNECTIONS = '53300';
const RAISE_LIMIT = `Raise its limit on connections: each process needs up to ${POOL_SIZE + 2}.`;

/** pg's words are the same where the pool's connections are still being made, and then the server is lost. */
function crowdingAt(address: string, { code, message }: DriverFault, inUse: number): Outage | undefined {
  if (code === TOO_MANY_CONNECTIONS) {
    return new Outage(
      'busy',
      `The Postgres server at ${address} takes no more connections (${message}). ${RAISE_LIMIT}`,
    );
  }
  if (message !== POOL_WAIT_OVER || inUse < POOL_SIZE) return undefined;
  return new Outage(
    'busy',
    `All ${POOL_SIZE} of this process's connections to the Postgres server at ${address} are in use, and none came free in ${CONNECT_TIMEOUT_MS / 1_000} s. Look for slow or blocked queries in pg_stat_activity.`,
  );
}

/** `inUse` counts the pool's connections. */
export function outageAt(address: string, fault: DriverFault, inUse = 0): Outage | undefined {
  const crowding = crowdingAt(address, fault, inUse);
  if (crowding) return crowding;
  if (isDiskFull(fault)) return diskIsFull(`The disk of the Postgres server at ${address}`);
  const { code, message } = fault;
  if (!LOST_CODES.test(code) && !LOST_MESSAGES.test(message) && message !== SILENT) return undefined;
  return new Outage(
    'lost',
    `Cannot reach the Postgres server at ${address} (${message}). Routinely goes on by itself once it is back.`,
  );
}

/** The URL without its password, for messages. */
export function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // A bare "/", "?" or "#" in a password ends the host early, so a part of the password would be dialled and shown.
  const isCutShort = parsed && /^[^=]*@|#.*@/.test(parsed.pathname + parsed.search + parsed.hash);
  if (isCutShort || (parsed?.protocol !== 'postgres:' && parsed?.protocol !== 'postgresql:')) {
    throw new UserError(
      'invalid',
      'ROUTINELY_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters in the password percent-encoded.',
    );
  }
  return `${parsed.host}${parsed.pathname}`;
}

export function wayOut(error: unknown): string {
  const code = codeOf(error);
  if (code === '3D000') return 'Create that database, or name another in ROUTINELY_DATABASE_URL.';
  if (code === TOO_MANY_CONNECTIONS) return RAISE_LIMIT;
  if (code?.startsWith('28')) return 'Check the user and password in ROUTINELY_DATABASE_URL.';
  if (/client password must be/.test(messageOf(error)))
    return 'It wants a password, and ROUTINELY_DATABASE_URL has none.';
  return 'Start it, or correct ROUTINELY_DATABASE_URL.';
}
