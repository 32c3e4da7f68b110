import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Repeater, repeat } from '../repeat';

/** Counted in turns of a timer, so that time in which this process was frozen is not held against the server. */
const QUIET_SECONDS = 4;
/** The server calls a connection idle while a statement is still arriving, so a large one gets time by its size. */
const SLOWEST_BYTES_A_SECOND = 256 * 1024;
const ASKING_TURNS = 20;
const ASKING_TURN_MS = 100;

const AT_WORK = `
  SELECT pid FROM pg_stat_activity
  WHERE pid = ANY($1) AND (state NOT LIKE 'idle%' OR state_change > now() - interval '${QUIET_SECONDS / 2} seconds')`;

export const SILENT = 'it has gone silent';

/** The parts of a client that pg's types leave out. */
type Client = pg.ClientBase & { readyForQuery: boolean; connection: { stream: Socket } };

interface Watched {
  pid?: number;
  bytesRead: number;
  bytesWritten: number;
  quietSeconds: number;
}

export interface SilenceWatch extends Repeater {
  add(client: pg.ClientBase): Promise<void>;
}

/**
 * A cut network closes no connection, and a query would wait for many minutes. A time limit would end honest long
 * queries too, so the server is asked, on a new connection, whether it is at work on those that have had no answer.
 */
export function watchForSilence(config: pg.ClientConfig): SilenceWatch {
  const clients = new Map<Client, Watched>();

  async function look(): Promise<void> {
    for (const [client, watched] of clients) {
      const { bytesRead, bytesWritten } = client.connection.stream;
      const sendingSeconds = Math.floor((bytesWritten - watched.bytesWritten) / SLOWEST_BYTES_A_SECOND);
      watched.quietSeconds = isStillWaiting(client, watched) ? watched.quietSeconds + 1 : 0;
      if (!client.readyForQuery) watched.quietSeconds -= sendingSeconds;
      Object.assign(watched, { bytesRead, bytesWritten });
    }
    const quiet = [...clients].filter(([, { quietSeconds }]) => quietSeconds >= QUIET_SECONDS);
    if (quiet.length === 0) return;
    const atWork = await whichAreAtWork(
      config,
      quiet.map(([, { pid }]) => pid),
    );
    for (const [, watched] of quiet) watched.quietSeconds = 0;
    // A server that answers on other connections is only slow to take a new one.
    if (!atWork && [...clients].some(([client, watched]) => isHeard(client, watched))) return;
    const lost = quiet.filter(([client, watched]) => isStillWaiting(client, watched) && !atWork?.includes(watched.pid));
    if (lost.length === 0) return;
    // Those that are not in use went the same way, and each would cost its next query as long.
    const unused = [...clients].filter(([client]) => client.readyForQuery && client.getTransactionStatus() === 'I');
    for (const [client] of [...lost, ...unused]) client.connection.stream.destroy(new Error(SILENT));
  }

  return {
    ...repeat('watch the connections to the database', 1_000, look),
    async add(client) {
      const watched: Watched = { bytesRead: 0, bytesWritten: 0, quietSeconds: 0 };
      clients.set(client as Client, watched);
      // A connection that breaks while in use fails its query. Without a listener it would also end the process.
      client.on('error', () => {});
      client.once('end', () => clients.delete(client as Client));
      // Behind a pooler, the number that the client was greeted with is not the server's.
      watched.pid = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
    },
  };
}

function isHeard(client: Client, { bytesRead }: Watched): boolean {
  return client.connection.stream.bytesRead !== bytesRead;
}

function isStillWaiting(client: Client, watched: Watched): boolean {
  return !client.readyForQuery && !isHeard(client, watched);
}

/** Nothing if the server gives no answer. */
async function whichAreAtWork(config: pg.ClientConfig, pids: Watched['pid'][]): Promise<Watched['pid'][] | undefined> {
  const client = new pg.Client({ ...config, connectionTimeoutMillis: 0 });
  client.on('error', () => {});
  const asking = new AbortController();
  async function giveUp(): Promise<void> {
    for (let turn = 0; turn < ASKING_TURNS; turn++) await sleep(ASKING_TURN_MS, undefined, asking);
    client.connection.stream.destroy(new Error(SILENT));
  }
  giveUp().catch(() => {});
  try {
    await client.connect();
    return (await client.query(AT_WORK, [pids])).rows.map(({ pid }) => pid);
  } catch (error) {
    // A server that turns one more connection away is there.
    return error instanceof pg.DatabaseError ? pids : undefined;
  } finally {
    asking.abort();
    void client.end();
  }
}
