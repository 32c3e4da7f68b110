import pg from 'pg';
import type { Sql } from './database';
import { faultOf } from './outages';
import { addressOf, CONNECT_TIMEOUT_MS, outageAt } from './postgres-faults';

/**
 * Whether the server that `url` names lets its user in over TCP with no password and no certificate. One that is away
 * or crowded says nothing of that, so this then throws the `Outage`.
 */
export async function asksNoPassword(url: string, sql: Sql): Promise<boolean> {
  const { host, port, user, database, ssl } = new pg.Client(url);
  const isSocket = host.startsWith('/');
  if (isSocket && !(await listensOnLoopback(sql))) return false;
  const fault = await faultOfConnecting({
    ...{ host: isSocket ? '127.0.0.1' : host, port, user, database },
    // Nothing secret is sent, so it does not matter who answers.
    ssl: Boolean(ssl) && { rejectUnauthorized: false },
    // Without a function, pg would take one from PGPASSWORD or ~/.pgpass.
    password: () => Promise.reject(new Error('it asks for a password')),
  });
  if (!fault) return true;
  const outage = outageAt(addressOf(url), faultOf(fault));
  // A proxy may turn a stranger away by hanging up, but it then still lets this process in.
  if (outage && (outage.reason === 'busy' || (await faultOfConnecting({ connectionString: url })))) throw outage;
  return false;
}

async function faultOfConnecting(config: pg.ClientConfig): Promise<unknown> {
  const client = new pg.Client({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  client.on('error', () => {});
  try {
    await client.connect();
    return undefined;
  } catch (error) {
    return error;
  } finally {
    await client.end();
  }
}

async function listensOnLoopback(sql: Sql): Promise<boolean> {
  const [row] = await sql.query<{ addresses: string }>(`SELECT current_setting('listen_addresses') AS addresses`, []);
  return /localhost|127\.0\.0\.1|0\.0\.0\.0|\*/.test(row?.addresses ?? '');
}
