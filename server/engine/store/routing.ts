import { hasAll } from '@/lib/workers/labels';
import type { Sql } from '@/server/platform/database/database';
import { type Lane, labelledLane, type NewJob, SHARED_LANE } from '@/server/queue/queue';
import type { Store } from './store';

/** A run's labels as its row has them: sorted, and joined by commas. */
export type RunsOn = string | null;

export function packLabels(labels: string[] = []): RunsOn {
  return [...new Set(labels)].sort().join() || null;
}

export function unpackLabels(runsOn: RunsOn): string[] {
  return runsOn?.split(',') ?? [];
}

/** Where this process sends a run's job. A command keeps only the runs whose labels it has. */
export function laneFor({ lane, labels }: Pick<Store, 'lane' | 'labels'>, runsOn: RunsOn): Lane {
  if (runsOn === null || (lane < SHARED_LANE && hasAll(labels, unpackLabels(runsOn)))) return lane;
  return labelledLane(runsOn);
}

/** Workers look for labelled jobs only on this notice, so that other runs pay nothing for them. */
export async function sendJobs(
  { queue, bus }: Pick<Store, 'queue' | 'bus'>,
  transaction: Sql,
  runs: NewJob[],
): Promise<void> {
  await queue.send(runs, transaction);
  if (runs.some(({ lane }) => lane > SHARED_LANE)) await bus.publishWith(transaction, { type: 'labelled jobs' });
}

export function wakeRuns(store: Store, transaction: Sql, runs: { id: string; runsOn: RunsOn }[]): Promise<void> {
  return sendJobs(
    store,
    transaction,
    runs.map(({ id, runsOn }) => ({ id, runsOn, lane: laneFor(store, runsOn) })),
  );
}

/** The labelled lanes with jobs that this process may take. */
export async function lanesWithWork({ database, queue, labels }: Store): Promise<Lane[]> {
  const rows = await database.query<{ lane: Lane; labels: string }>(queue.labelledLanesSql, [], 'labelled lanes');
  return rows.filter((row) => hasAll(labels, unpackLabels(row.labels))).map(({ lane }) => lane);
}

/** Whether a row of "Worker" is that of a process which still answers. */
export const IS_HEARD = `"seenAt" > now() - interval '10 seconds'`;

export async function hasTaker(sql: Sql, runsOn: RunsOn): Promise<boolean> {
  const takers = await sql.query(
    `SELECT FROM "Worker" WHERE ${IS_HEARD} AND concurrency > 0 AND NOT "isDraining" AND labels @> $1::text[] LIMIT 1`,
    [unpackLabels(runsOn)],
  );
  return takers.length > 0;
}
