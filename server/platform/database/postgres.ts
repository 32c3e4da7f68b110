import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { messageOf, UserError } from '../errors';
import { warn } from '../log';
import type { Database, Sql } from './database';
import { keepListening } from './listening';
import { type DriverFault, faultOf, namingOutages } from './outages';
import { addressOf, CONNECT_TIMEOUT_MS, outageAt, POOL_SIZE, wayOut } from './postgres-faults';
import { watchForSilence } from './silence';

/**
 * A process that is frozen or cut off in a transaction would hold its locks, and with them every other process, for hours.
 * This is longer than a template may keep the thread from every open transaction, and shorter than a worker's lease.
 */
const SILENT_TRANSACTION_MS = 8_000;

export async function openPostgres(url: string): Promise<Database> {
  const address = addressOf(url);
  const config = { connectionString: withoutName(url), connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
  const silence = watchForSilence(config);
  const inUse = new Set<pg.PoolClient>();
  const explain = (fault: DriverFault) => outageAt(address, fault, inUse.size);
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

function sqlOver(client: pg.Pool | pg.PoolClient): Sql {
  return {
    query: async (text, values, name) => (await client.query({ text, values, name })).rows,
    script: async (text) => [await client.query(text)].flat().flatMap((result) => result.rows),
  };
}
