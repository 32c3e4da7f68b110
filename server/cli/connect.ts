import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createTRPCClient, httpLink, type TRPCClient, TRPCClientError, type TRPCLink } from '@trpc/client';
import type { AppRouter } from '@/server/api/router';
import { hasMoved } from '@/server/platform/database/moved';
import { messageOf, UserError, type UserErrorKind } from '@/server/platform/errors';
import { type Guest, takeOrAttach } from '@/server/platform/folder-lock';
import { originOf, readSettings } from '@/server/platform/settings';

export type Client = TRPCClient<AppRouter>;

export interface CommonOptions {
  project: string;
  json?: boolean;
}

interface ConnectOptions extends CommonOptions {
  /** The command runs steps, so it matters in which project the holder of the database works. */
  runsSteps?: boolean;
}

/** How a command reaches the procedures. Nothing else differs between a server, another command and this process. */
export interface Connection {
  link: TRPCLink<AppRouter>;
  /** A backup is a stream, which no procedure can answer with. */
  backUp(to: Writable): Promise<void>;
  /** What to say when the other side does not answer. */
  silence(cause: string): string;
  close(): Promise<void>;
}

export function isRemote(): boolean {
  return Boolean(process.env.ROUTINELY_URL);
}

/** For a command that only reads, and so must not make a database that is not there yet. */
export function hasDatabase({ project }: CommonOptions): boolean {
  if (isRemote()) return true;
  const { databaseUrl, dataDir } = readSettings(project, process.env);
  return databaseUrl !== undefined || hasMoved(dataDir) || existsSync(join(dataDir, 'database'));
}

export function withClient<Result>(
  options: ConnectOptions,
  work: (client: Client, connection: Connection) => Promise<Result>,
): Promise<Result> {
  return withConnection(options, (connection) =>
    work(createTRPCClient<AppRouter>({ links: [connection.link] }), connection),
  );
}

async function withConnection<Result>(
  options: ConnectOptions,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = await connect(options);
  try {
    return await work(connection);
  } catch (error) {
    throw error instanceof TRPCClientError ? userErrorOf(error, connection) : error;
  } finally {
    await connection.close();
  }
}

async function connect({ project, runsSteps }: ConnectOptions): Promise<Connection> {
  const { ROUTINELY_URL, ROUTINELY_TOKEN } = process.env;
  if (ROUTINELY_URL) return connectToServer(originOf('ROUTINELY_URL', ROUTINELY_URL), ROUTINELY_TOKEN?.trim());
  const settings = readSettings(project, process.env);
  const { databaseUrl, dataDir, projectDir } = settings;
  const place = databaseUrl ? undefined : await takeOrAttach(dataDir, { role: 'command', projectDir });
  if (place?.type !== 'guest') return (await import('./host')).hostInProcess(settings, place);
  const { holder } = place;
  if (runsSteps && realpathSync(holder.projectDir) !== realpathSync(projectDir)) {
    throw new UserError(
      'conflict',
      `The ${holder.role} that holds ${dataDir} (process ${holder.pid}) works in another project, ${holder.projectDir}. Use --project to run there, or give this project its own ROUTINELY_DATA_DIR.`,
    );
  }
  return connectToHolder(place);
}

function connectToServer(url: string, token: string | undefined): Connection {
  if (!token) {
    throw new UserError(
      'invalid',
      'ROUTINELY_URL is set, but ROUTINELY_TOKEN is not. Make one on the server with "routinely token create NAME".',
    );
  }
  const headers = { authorization: `Bearer ${token}` };
  const silence = (cause: string) =>
    `No Routinely server answers at ${url} (${cause}). Start it, or correct ROUTINELY_URL.`;
  return {
    link: httpLink({ url: `${url}/api/trpc`, headers }),
    backUp: (to) => download(fetch(`${url}/api/v1/backup`, { method: 'POST', headers }), to, silence),
    silence,
    close: async () => {},
  };
}

async function connectToHolder({ socketPath, holder, leave }: Guest): Promise<Connection> {
  const { Agent, fetch } = (await import('undici')).default;
  const dispatcher = new Agent({ connect: { socketPath } });
  const send = (url: unknown, init?: object) =>
    fetch(String(url), { ...init, dispatcher }) as unknown as Promise<Response>;
  const silence = () =>
    `The ${holder.role} that held the database (process ${holder.pid}) has stopped. What it had done is kept.`;
  return {
    link: httpLink({ url: 'http://localhost/api/trpc', fetch: send }),
    backUp: (to) => download(send('http://localhost/api/v1/backup', { method: 'POST' }), to, silence),
    silence,
    close: async () => leave(),
  };
}

async function download(request: Promise<Response>, to: Writable, silence: Connection['silence']): Promise<void> {
  const response = await request.catch((error) => {
    throw new UserError('unavailable', silence(messageOf(error.cause ?? error)));
  });
  if (!response.ok) {
    const refusal = (await response.json().catch(() => {})) as { error?: Error } | undefined;
    const message = refusal?.error?.message ?? silence(`status ${response.status}`);
    throw new UserError(KINDS[response.status] ?? 'unavailable', message);
  }
  await pipeline(response.body as unknown as AsyncIterable<Uint8Array>, to).catch((error) => {
    // This is how fetch reports a connection that is cut.
    if (!(error instanceof TypeError)) throw error;
    throw new UserError('unavailable', "The backup was broken off. The server's log says why, unless it has stopped.");
  });
}

const KINDS: Record<number, UserErrorKind> = {
  400: 'invalid',
  401: 'unauthenticated',
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
  413: 'invalid',
};

function userErrorOf(error: TRPCClientError<AppRouter>, connection: Connection): UserError {
  if (error.data)
    return new UserError(KINDS[error.data.httpStatus] ?? 'unavailable', error.message, error.data.problems);
  // The server turns some requests away before tRPC sees them.
  const { response, responseJSON } = (error.meta ?? {}) as { response?: Response; responseJSON?: { error?: Error } };
  const refusal = responseJSON?.error?.message;
  if (response && refusal) return new UserError(KINDS[response.status] ?? 'unavailable', refusal);
  return new UserError('unavailable', connection.silence(messageOf(error.cause?.cause ?? error)));
}
