import type { Json } from '@/lib/json';
import type { RunEvent } from '@/lib/run/events';
import type { LogLine } from '@/lib/run/log';
import { isSettled, type RunStatus } from '@/lib/run/status';
import { hasWorkBelow } from '@/server/engine/children/database';
import { readBlob } from '@/server/engine/store/event-chunks';
import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { MAX_WINDOW_LINES, readLog } from './logs';
import { foundRun } from './records';
import { watchRun } from './watch';

const CHUNKS_IN_PAGE = 500;

/** The events from number `after` on. Large values stay references. */
export async function readEvents(
  { database }: App,
  id: string,
  after: number,
): Promise<{ events: RunEvent[]; more: boolean }> {
  const chunks = await database.prisma.eventChunk.findMany({
    where: { runId: id, endEvent: { gt: after } },
    orderBy: { endEvent: 'asc' },
    take: CHUNKS_IN_PAGE,
  });
  const events = chunks.flatMap(({ endEvent, body }) => (JSON.parse(body) as RunEvent[]).slice(after - endEvent));
  return { events, more: chunks.length === CHUNKS_IN_PAGE };
}

export async function readValue({ database }: App, id: string, hash: string): Promise<Json> {
  const value = await readBlob(database, id, hash);
  if (value === undefined) throw new UserError('not-found', `Run ${id} has no such value.`);
  return value;
}

export interface RunNews {
  events: RunEvent[];
  lines: LogLine[];
  /** The caller now has all that was stored when it asked. */
  isCaughtUp: boolean;
  /** And nothing more comes until a timer is due or a person acts. */
  isIdle: boolean;
}

/** What a run has beyond the events and lines that the caller has. With `wait`, waits a while for there to be some. */
export async function followRun(
  app: App,
  id: string,
  has: { events: number; lines: number },
  wait: boolean,
): Promise<RunNews> {
  const watch = watchRun(app.bus, id, () => true);
  try {
    const news = await readNews(app, id, has);
    if (!wait || news.events.length + news.lines.length > 0) return news;
    await watch.next();
    return await readNews(app, id, has);
  } finally {
    watch.close();
  }
}

async function readNews(app: App, id: string, has: { events: number; lines: number }): Promise<RunNews> {
  const select = { status: true, eventCount: true, lineCount: true, wakeAt: true, snapshotHash: true };
  const readRow = async () => foundRun(id, await app.database.prisma.run.findUnique({ where: { id }, select }));
  let run = await readRow();
  // News from below may be on its way up, so the run's own row is read again after theirs.
  const mayHear = isSettled(run.status as RunStatus) && (await app.snapshots.load(run.snapshotHash)).children;
  const isBusyBelow = mayHear ? await hasWorkBelow(app.database, id) : false;
  if (mayHear) run = await readRow();
  const limit = Math.min(run.lineCount - has.lines, 10 * MAX_WINDOW_LINES);
  const lines = limit > 0 ? await readLog(app, { id, from: has.lines, limit }) : [];
  const stored = run.eventCount > has.events ? (await readEvents(app, id, has.events)).events : [];
  const events = stored.slice(0, run.eventCount - has.events);
  const isCaughtUp = has.events + events.length >= run.eventCount && has.lines + lines.length >= run.lineCount;
  const isDue = isBusyBelow || (run.wakeAt !== null && run.wakeAt.getTime() <= Date.now());
  return { events, lines, isCaughtUp, isIdle: isCaughtUp && isSettled(run.status as RunStatus) && !isDue };
}
