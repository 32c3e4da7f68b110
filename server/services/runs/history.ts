import { isDeepStrictEqual } from 'node:util';
import type { HealFilter, RunSet } from '@/lib/analytics/filter';
import type { EnvironmentName } from '@/lib/environments';
import type { Json, JsonObject } from '@/lib/json';
import type { Page } from '@/lib/pages';
import { shownConfig } from '@/lib/routine/config';
import { configIn } from '@/lib/routine/environments';
import type { Snapshot } from '@/lib/routine/model';
import type { RunEvent } from '@/lib/run/events';
import type { LogLine } from '@/lib/run/log';
import type { RunOrigin, RunSummary } from '@/lib/run/report';
import { hasEnded, isSettled, type RunStatus } from '@/lib/run/status';
import { hasWorkBelow } from '@/server/engine/children/database';
import { timeOfRunId } from '@/server/engine/run-id';
import { readBlob } from '@/server/engine/store/event-chunks';
import { HELD_JOB } from '@/server/engine/store/hold';
import type { Prisma } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { firstRunsBehind } from '../healing/report';
import { type Scanned, scanBack } from '../scan-back';
import { MAX_WINDOW_LINES, readLog } from './logs';
import { foundRun } from './records';
import { conditionsOf, type RunSearch } from './search';
import { watchRun } from './watch';

const ORIGIN = {
  id: true,
  routine: true,
  actor: true,
  trigger: true,
  environment: true,
  version: true,
  commit: true,
  isDraft: true,
  createdAt: true,
  parentId: true,
  parentStep: true,
} as const;
const SUMMARY = {
  ...ORIGIN,
  status: true,
  startedAt: true,
  endedAt: true,
  costUsd: true,
  healCount: true,
  error: true,
  job: true,
} as const;
const CHUNKS_IN_PAGE = 500;

export interface RunFilter extends RunSearch {
  /** Only the runs behind a figure of the analytics. */
  behind?: { set: RunSet; filter: HealFilter };
  cursor?: string | null;
  limit: number;
}

export async function listRuns({ database }: Pick<App, 'database'>, filter: RunFilter): Promise<Page<RunSummary>> {
  const { ids, cursor, isCutShort } = await findRuns(database, filter);
  const rows = await database.prisma.run.findMany({
    where: { id: { in: ids } },
    orderBy: { id: 'desc' },
    select: SUMMARY,
  });
  const searched_to = isCutShort && cursor ? new Date(timeOfRunId(cursor)).toISOString() : undefined;
  return { items: rows.map(summaryOf), next_cursor: cursor, searched_to };
}

async function findRuns(database: App['database'], { behind, cursor, limit, ...search }: RunFilter): Promise<Scanned> {
  if (!behind) return scanBack(database, { table: 'Run', ...conditionsOf(search), cursor, limit });
  const choice = { set: behind.set, status: search.status, beforeId: cursor ?? undefined };
  const ids = await firstRunsBehind({ database }, { routine: search.routine, ...behind.filter }, choice, limit + 1);
  return { ids: ids.slice(0, limit), cursor: ids.length > limit ? (ids[limit - 1] ?? null) : null, isCutShort: false };
}

/** The last `count` runs of each routine, newest first. */
export async function recentRuns({ database }: App, routines: string[], count: number): Promise<RunSummary[]> {
  const ids = await database.query<{ id: string }>(
    `SELECT recent.id FROM unnest($1::text[]) AS name,
       LATERAL (SELECT id FROM "Run" WHERE routine = name ORDER BY id DESC LIMIT $2) AS recent`,
    [routines, count],
  );
  const rows = await database.prisma.run.findMany({ where: { id: { in: ids.map(({ id }) => id) } }, select: SUMMARY });
  return rows.map(summaryOf).sort((a, b) => (a.id < b.id ? 1 : -1));
}

function originOf(row: Prisma.RunGetPayload<{ select: typeof ORIGIN }>): RunOrigin {
  const { id, routine, actor, trigger, version, commit, createdAt, parentId, parentStep } = row;
  const parent = parentId === null ? undefined : { id: parentId, step: parentStep ?? '' };
  return {
    id,
    routine,
    actor,
    trigger,
    environment: row.environment as EnvironmentName,
    version,
    commit,
    is_draft: row.isDraft,
    created_at: createdAt.toISOString(),
    parent,
  };
}

function summaryOf(row: Prisma.RunGetPayload<{ select: typeof SUMMARY }>): RunSummary {
  return {
    ...originOf(row),
    status: row.status as RunStatus,
    started_at: row.startedAt?.toISOString() ?? null,
    ended_at: row.endedAt?.toISOString() ?? null,
    cost_usd: row.costUsd,
    heal_count: row.healCount,
    error: row.error === null ? null : JSON.parse(row.error),
    ...(row.job === HELD_JOB && !hasEnded(row.status as RunStatus) && { is_held: true }),
  };
}

/** The parts of a run that never change, and the keys of its `config` that the project has changed since. */
export async function describeRun(
  app: App,
  id: string,
): Promise<{
  origin: RunOrigin;
  inputs: JsonObject;
  snapshot: Pick<Snapshot, 'routine' | 'file' | 'source' | 'config'>;
  changedConfig: string[];
}> {
  const select = { ...ORIGIN, inputs: true, snapshotHash: true };
  const row = foundRun(id, await app.database.prisma.run.findUnique({ where: { id }, select }));
  const { routine, file, source, config } = await app.snapshots.load(row.snapshotHash);
  const now = configIn((await app.project()).settings, originOf(row).environment);
  const changedConfig = Object.keys(config).filter((key) => !isDeepStrictEqual(config[key], now[key]));
  return {
    origin: originOf(row),
    inputs: JSON.parse(row.inputs),
    changedConfig,
    snapshot: { routine, file, source, config: shownConfig(config) },
  };
}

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
