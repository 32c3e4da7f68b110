import { isDeepStrictEqual } from 'node:util';
import type { HealFilter, RunSet } from '@/lib/analytics/filter';
import type { EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Page } from '@/lib/pages';
import { shownConfig } from '@/lib/routine/config';
import { configIn } from '@/lib/routine/environments';
import type { Snapshot } from '@/lib/routine/model';
import type { RunOrigin, RunSummary } from '@/lib/run/report';
import { hasEnded, type RunStatus } from '@/lib/run/status';
import { timeOfRunId } from '@/server/engine/run-id';
import { HELD_JOB } from '@/server/engine/store/hold';
import type { Prisma } from '@/server/platform/database/generated/client';
import type { App } from '../app';
import { firstRunsBehind } from '../healing/report';
import { type Scanned, scanBack } from '../scan-back';
import { foundRun } from './records';
import { conditionsOf, type RunSearch } from './search';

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
