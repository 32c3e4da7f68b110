import { setTimeout as sleep } from 'node:timers/promises';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { codeOf, messageOf, Outage, UserError } from '../errors';
import { warn } from '../log';
import { repeat } from '../repeat';
import type { Database, Listener, Sql } from './database';
import { type DriverFault, diskIsFull, faultOf, isDiskFull, namingOutages } from './outages';
import { SILENT, type SilenceWatch, watchForSilence } from './silence';

const POOL_SIZE = 10;
/** pg also applies it to the wait for a connection of a full pool. */
const CONNECT_TIMEOUT_MS = 5_000;
const RECONNECT_DELAY_MS = 1_000;
/**
 * A process that is frozen or cut off in a transaction would hold its locks, and with them every other process, for hours.
 * This is longer than a template may keep the thread from every open transaction, and shorter than a worker's lease.
 */
const SILENT_TRANSACTION_MS = 8_000;
const PING_EVERY_MS = 5_000;

/** A broken connection, a server that stops, starts or has become a standby, and Node's and Prisma's words. */
const LOST_CODES =
  /^(?:08\w+|57P0[1-3]|25P03|25006|E(?:CONN\w+|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOST\w+|NET\w+|NOENT)|DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;
/** pg gives these no code. */
const LOST_MESSAGES = /^(?:Connection terminated|timeout exceeded when|timeout expired|Client has encountered a conn)/;
const POOL_WAIT_OVER = 'timeout exceeded when trying to connect';
const TOO_MANY_CONNECTIONS = '53300';
const RAISE_LIMIT = `Raise its limit on connections: each process needs up to ${POOL_SIZE + 2}.`;

export async function openPostgres(url: string): Promise<Database> {
  const address = addressOf(url);
  const config = { connectionString: withoutName(url), connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
  const silence = watchForSilence(config);
  const inUse = new Set<pg.PoolClient>();
  const explain = (fault: DriverFault) => crowdingAt(address, fault, inUse.size) ?? outageAt(address, fault);
  const report = (error: unknown) => warn('lost a database connection', explain(faultOf(error)) ?? error);
  const pool = new pg.Pool({
    ...config,
    async onConnect(client) {
      await silence.add(client);
      // pg's own option goes in the greeting, where PgBouncer refuses it.
      await client.query(`SET idle_in_transaction_session_timeout = ${SILENT_TRANSACTION_MS}`);
    },
    application_name: 'routinely',
    max: POOL_SIZE,
    idleTimeoutMillis: 300_000,
  });
  pool.on('error', report);
  pool.on('acquire', (client) => inUse.add(client));
  pool.on('release', (_, client) => inUse.delete(client));
  try {
    await pool.query('SELECT 1');
  } catch (error) {
    await Promise.all([pool.end(), silence.stop()]);
    throw new UserError(
      'unavailable',
      `Cannot use the Postgres server at ${address}: ${messageOf(error)}. ${wayOut(error)}`,
    );
  }

  const closing = new AbortController();
  return namingOutages(
    {
      ...sqlOver(pool),
      embedded: false,
      adapter: new PrismaPg(pool),
      async transaction(work) {
        const client = await pool.connect();
        try {
          await client.query('BEGIN');
          const result = await work(sqlOver(client));
          await client.query('COMMIT');
          client.release();
          return result;
        } catch (error) {
          // Ending the connection rolls back, whatever state the failure left it in.
          client.release(true);
          throw error;
        }
      },
      listen: (channel, role, listener) =>
        keepListening({ ...config, application_name: role }, channel, listener, {
          closing: closing.signal,
          silence,
          report,
        }),
      async close() {
        closing.abort();
        await pool.end();
        await silence.stop();
      },
    },
    explain,
  );
}

/** A name in the URL would replace those by which restore and key rotation see that the database is in use. */
function withoutName(url: string): string {
  const parsed = new URL(url);
  if (!parsed.searchParams.has('application_name')) return url;
  parsed.searchParams.delete('application_name');
  return parsed.href;
}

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

function outageAt(address: string, fault: DriverFault): Outage | undefined {
  if (isDiskFull(fault)) return diskIsFull(`The disk of the Postgres server at ${address}`);
  const { code, message } = fault;
  if (!LOST_CODES.test(code) && !LOST_MESSAGES.test(message) && message !== SILENT) return undefined;
  return new Outage(
    'lost',
    `Cannot reach the Postgres server at ${address} (${message}). Routinely goes on by itself once it is back.`,
  );
}

/** Whether the server that `url` names lets its user in over TCP with no password and no certificate. */
export async function asksNoPassword(url: string, sql: Sql): Promise<boolean> {
  const { host, port, user, database, ssl } = new pg.Client(url);
  const isSocket = host.startsWith('/');
  if (isSocket && !(await listensOnLoopback(sql))) return false;
  const client = new pg.Client({
    ...{ host: isSocket ? '127.0.0.1' : host, port, user, database, connectionTimeoutMillis: CONNECT_TIMEOUT_MS },
    // Nothing secret is sent, so it does not matter who answers.
    ssl: Boolean(ssl) && { rejectUnauthorized: false },
    // Without a function, pg would take one from PGPASSWORD or ~/.pgpass.
    password: () => Promise.reject(new Error('it asks for a password')),
  });
  client.on('error', () => {});
  try {
    await client.connect();
    return true;
  } catch {
    return false;
  } finally {
    await client.end();
  }
}

async function listensOnLoopback(sql: Sql): Promise<boolean> {
  const [row] = await sql.query<{ addresses: string }>(`SELECT current_setting('listen_addresses') AS addresses`, []);
  return /localhost|127\.0\.0\.1|0\.0\.0\.0|\*/.test(row?.addresses ?? '');
}

function sqlOver(client: pg.Pool | pg.PoolClient): Sql {
  return {
    query: async (text, values, name) => (await client.query({ text, values, name })).rows,
    script: async (text) => [await client.query(text)].flat().flatMap((result) => result.rows),
  };
}

/** The URL without its password, for messages. */
function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'postgres:' && parsed?.protocol !== 'postgresql:') {
    throw new UserError(
      'invalid',
      'ROUTINELY_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters in the password percent-encoded.',
    );
  }
  return `${parsed.host}${parsed.pathname}`;
}

function wayOut(error: unknown): string {
  const code = codeOf(error);
  if (code === '3D000') return 'Create that database, or name another in ROUTINELY_DATABASE_URL.';
  if (code === TOO_MANY_CONNECTIONS) return RAISE_LIMIT;
  if (code?.startsWith('28')) return 'Check the user and password in ROUTINELY_DATABASE_URL.';
  return 'Start it, or correct ROUTINELY_DATABASE_URL.';
}

async function keepListening(
  config: pg.ClientConfig,
  channel: string,
  listener: Listener,
  { closing, silence, report }: { closing: AbortSignal; silence: SilenceWatch; report(error: unknown): void },
): Promise<void> {
  let client: pg.Client | undefined;
  // Only a connection that waits for an answer can be found silent. Its `error` event reports a failure.
  const pinger = repeat('ping the database', PING_EVERY_MS, async () => client?.query('SELECT 1').catch(() => {}));
  closing.addEventListener('abort', () => void Promise.all([pinger.stop(), client?.end()]));

  async function connect(): Promise<void> {
    const fresh = new pg.Client(config);
    fresh.on('error', report);
    fresh.on('notification', ({ payload }) => listener.onNotice(payload ?? ''));
    try {
      await fresh.connect();
      await silence.add(fresh);
      await fresh.query(`LISTEN ${channel}`);
      closing.throwIfAborted();
    } catch (error) {
      void fresh.end();
      throw error;
    }
    client = fresh.once('end', reconnect);
  }

  async function reconnect(): Promise<void> {
    while (!closing.aborted) {
      try {
        await sleep(RECONNECT_DELAY_MS, undefined, { signal: closing });
        await connect();
        return listener.onGap();
      } catch (error) {
        if (!closing.aborted) report(error);
      }
    }
  }

  await connect();
}
