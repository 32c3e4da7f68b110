import { createHash, randomInt } from 'node:crypto';
import { type Db, PgBoss } from 'pg-boss';
import { DAY_SECONDS } from '@/lib/duration';
import type { Database, Sql } from '@/server/platform/database/database';
import { warn } from '@/server/platform/log';

/** A job only wakes a run. What is to be done, and by whom, is in the run's rows. */
export interface Job {
  id: string;
  runId: string;
}

/**
 * Servers and workers share one lane, and above it each set of labels has one. A command has a lane to itself, below,
 * so that it drives its own runs and no others.
 */
export type Lane = number;
export const SHARED_LANE: Lane = 0;

export function privateLane(): Lane {
  return -randomInt(1, 2 ** 31);
}

export function labelledLane(labels: string): Lane {
  return 1 + (createHash('sha256').update(labels).digest().readUInt32BE() >>> 2);
}

/** A worker that has been silent this long has lost its jobs. It is the least that pg-boss allows. */
export const LEASE_SECONDS = 10;

/** A job to be sent. In a labelled lane it carries the labels, by which workers know the lane. */
export interface NewJob {
  id: string;
  lane: Lane;
  runsOn?: string | null;
}

export interface Queue {
  send(runs: NewJob[], transaction: Sql): Promise<void>;
  fetch(lane: Lane, count: number): Promise<Job[]>;
  keepAlive(jobIds: string[]): Promise<void>;
  finish(jobIds: string[]): Promise<void>;
  /** A query for the `id`, `run_id`, `lane`, `labels` and `active` of the jobs that will still get their run driven, as `lane` sees it. */
  liveJobsSql(lane: Lane): string;
  /** A query for each labelled `lane` in which jobs wait, with its `labels`. */
  labelledLanesSql: string;
  close(): Promise<void>;
}

const QUEUE = 'runs';

export async function openQueue(database: Database): Promise<Queue> {
  const boss = new PgBoss({
    db: executorOver(database),
    backend: database.embedded ? 'pglite' : 'postgres',
    schedule: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
    // Embedded, the folder's lock is the lease: a laptop's sleep must not cost it its claims.
    supervise: !database.embedded,
    superviseIntervalSeconds: 1,
    monitorIntervalSeconds: 1,
  });
  boss.on('error', (error) => warn('cannot maintain the queue', error));
  if (database.embedded) await boss.start();
  else {
    // Despite pg-boss's own lock, processes that first open a database together fail to create its schema.
    await database.transaction(async (sql) => {
      // The work is done on other connections, so this one is silent for as long as that takes.
      await sql.script(`SET LOCAL idle_in_transaction_session_timeout = '1min'`);
      await sql.script(`SELECT pg_advisory_xact_lock(hashtext('routinely queue'))`);
      await boss.start();
    });
  }
  // A job that fails is not retried: the sweep takes its run's claim away, and sends a new job.
  await boss.createQueue(QUEUE, {
    retryLimit: 0,
    heartbeatSeconds: LEASE_SECONDS,
    expireInSeconds: 14 * DAY_SECONDS,
    deleteAfterSeconds: DAY_SECONDS,
  });
  // Whoever held these is gone, or this process could not have opened the database.
  if (database.embedded) await database.script('TRUNCATE pgboss.job');

  return {
    async send(runs, transaction) {
      if (runs.length === 0) return;
      const jobs = runs.map(({ id, lane, runsOn }) => ({
        data: { runId: id, labels: runsOn ?? undefined },
        priority: lane,
      }));
      await boss.insert(QUEUE, jobs, { db: executorOver(transaction, 'send jobs') });
    },
    async fetch(lane, count) {
      const jobs = await boss.fetch<{ runId: string }>(QUEUE, {
        batchSize: count,
        minPriority: lane,
        maxPriority: lane,
      });
      return jobs.map(({ id, data }) => ({ id, runId: data.runId }));
    },
    keepAlive: async (jobIds) => void (await boss.touch(QUEUE, jobIds)),
    finish: async (jobIds) => void (await boss.deleteJob(QUEUE, jobIds)),
    // A job that lingers in another's private lane belongs to a command that died before fetching it.
    liveJobsSql: (lane) => `
      SELECT id, data->>'runId' AS run_id, priority AS lane, data->>'labels' AS labels,
        state = 'active' AS active FROM pgboss.job
      WHERE name = '${QUEUE}' AND state <= 'active'
        AND (state = 'active' OR priority = ${lane} OR priority > ${SHARED_LANE}
          OR created_on > now() - interval '${LEASE_SECONDS} seconds')`,
    // Steps from one lane to the next in the index, however many jobs wait in each.
    labelledLanesSql: `
      WITH RECURSIVE firsts AS (
        (${firstJobBelow('2147483647')}) UNION ALL SELECT next.* FROM firsts, LATERAL (${firstJobBelow('firsts.lane')}) next
      ) SELECT * FROM firsts`,
    close: () => boss.stop({ graceful: false }),
  };
}

function firstJobBelow(lane: string): string {
  return `
    SELECT priority AS lane, data->>'labels' AS labels FROM pgboss.job
    WHERE name = '${QUEUE}' AND state < 'active' AND NOT blocked AND priority > ${SHARED_LANE} AND priority < ${lane}
    ORDER BY priority DESC, created_on LIMIT 1`;
}

function executorOver(sql: Sql, statementName?: string): Db {
  return {
    executeSql: async (text, values) => ({
      rows: values?.length ? await sql.query(text, values, statementName) : await sql.script(text),
    }),
  };
}
