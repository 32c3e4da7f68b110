import type { Socket } from 'node:net';
import pg from 'pg';
import { type Repeater, repeat } from '../repeat';

/** Counted in turns of a timer, so that time in which this process was frozen is not held against the server. */
const QUIET_SECONDS = 4;

const AT_WORK = `
  SELECT pid FROM pg_stat_activity
  WHERE pid = ANY($1) AND (state NOT LIKE 'idle%' OR state_change > now() - interval '${QUIET_SECONDS / 2} seconds')`;

export const SILENT = 'it has gone silent';

/** The parts of a client that pg's types leave out. */
type Client = pg.ClientBase & { readyForQuery: boolean; connection: { stream: Socket } };

interface Watched {
  pid?: number;
  bytesRead: number;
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
      watched.quietSeconds = isStillWaiting(client, watched) ? watched.quietSeconds + 1 : 0;
      watched.bytesRead = client.connection.stream.bytesRead;
    }
    const quiet = [...clients].filter(([, { quietSeconds }]) => quietSeconds >= QUIET_SECONDS);
    if (quiet.length === 0) return;
    const atWork = await whichAreAtWork(
      config,
      quiet.map(([, { pid }]) => pid),
    );
    const suspects = quiet.filter(([client, watched]) => isStillWaiting(client, watched));
    const isCut = suspects.some(([, { pid }]) => !atWork.includes(pid));
    for (const [, watched] of quiet) watched.quietSeconds = 0;
    if (!isCut) return;
    // Those that wait for nothing went the same way, and each would cost its next query as long.
    for (const [client, { pid }] of clients) {
      const isLost = client.readyForQuery || (suspects.some(([each]) => each === client) && !atWork.includes(pid));
      if (isLost) client.connection.stream.destroy(new Error(SILENT));
    }
  }

  return {
    ...repeat('watch the connections to the database', 1_000, look),
    async add(client) {
      const watched: Watched = { bytesRead: 0, quietSeconds: 0 };
      clients.set(client as Client, watched);
      // A connection that breaks while in use fails its query. Without a listener it would also end the process.
      client.on('error', () => {});
      client.once('end', () => clients.delete(client as Client));
      // Behind a pooler, the number that the client was greeted with is not the server's.
      watched.pid = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
    },
  };
}

function isStillWaiting(client: Client, { bytesRead }: Watched): boolean {
  return !client.readyForQuery && client.connection.stream.bytesRead === bytesRead;
}

async function whichAreAtWork(config: pg.ClientConfig, pids: Watched['pid'][]): Promise<Watched['pid'][]> {
  const limit = (QUIET_SECONDS / 2) * 1000;
  const client = new pg.Client({ ...config, connectionTimeoutMillis: limit, query_timeout: limit });
  client.on('error', () => {});
  try {
    await client.connect();
    return (await client.query(AT_WORK, [pids])).rows.map(({ pid }) => pid);
  } catch (error) {
    // A server that turns one more connection away is there.
    return error instanceof pg.DatabaseError ? pids : [];
  } finally {
    void client.end();
  }
}
