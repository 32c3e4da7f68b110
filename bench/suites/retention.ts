import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runIdAt } from '@/server/engine/run-id';
import type { Database } from '@/server/platform/database/database';
import { fillHistory } from '@/server/services/healing/testing/history';
import { prune } from '@/server/services/retention/prune';
import { fillRuns } from '@/server/services/testing/many-runs';
import { p95, type Suite, timeMs } from '../measure';
import { inProject } from '../project';

const RUNS = 30_000;

const MILLION_LINES = `
  WITH run AS (UPDATE "Run" SET "lineCount" = 1000000 WHERE id = (SELECT min(id) FROM "Run" WHERE id > $1) RETURNING id)
  INSERT INTO "LogChunk" SELECT id, n * 1000, n * 1000, 'a', (
    SELECT json_build_array(json_build_array(0, 1, 'stdout', json_agg(md5((n * 1000 + line)::text) || md5(line::text))))
    FROM generate_series(1, 1000) line)
  FROM run, generate_series(1, 1000) n`;

// A row for each step, as when every step has a side effect. Nothing reads the events of these runs.
const TEN_STEPS_EACH = `
  INSERT INTO "EventChunk" ("runId", "endEvent", body)
  SELECT id, n, json_build_array(md5(id || n), repeat('an output ', 20)) FROM "Run", generate_series(1, 10) n`;

/** Notes how long each statement or transaction holds its connection. */
function timed(database: Database, times: number[]): Database {
  const time = <Result>(work: () => Promise<Result>): Promise<Result> => {
    const start = performance.now();
    return work().finally(() => times.push(performance.now() - start));
  };
  return {
    ...database,
    query: (text, values) => time(() => database.query(text, values)),
    transaction: (work) => time(() => database.transaction(work)),
  };
}

export const retention: Suite = async (report) => {
  await statements(report);
  await besideRuns(report);
};

const statements: Suite = (report) =>
  inProject(({ inDatabase }) =>
    inDatabase(async (database) => {
      await fillRuns(database, RUNS, Date.now());
      await database.script('UPDATE "Run" SET "endedAt" = "createdAt"');
      for (const days of [80, 20]) await database.query(MILLION_LINES, [runIdAt(Date.now() - days * 86_400_000)]);
      await database.script('VACUUM ANALYZE');

      const times: number[] = [];
      const pruned = { runs: 0, logs: 0 };
      const ms = await timeMs(() => prune(timed(database, times), { runs: 30, logs: 7 }, { pruned }));
      if (pruned.runs < (RUNS * 2) / 3 || pruned.logs !== 1) throw new Error(`It pruned ${JSON.stringify(pruned)}.`);
      const via = 'library';
      report({ what: 'pruning 20,000 of 30,000 runs, and two logs of a million lines', via, value: ms, unit: 'ms' });
      report({ what: 'its statements and transactions', via, value: times.length, unit: 'queries' });
      report({ what: 'the longest of them', via, value: Math.max(...times), unit: 'ms', budget: { atMost: 100 } });
    }),
  );

/** One run follows another, while a server prunes a million steps and answers for the analytics. */
const besideRuns: Suite = (report) =>
  inProject(async ({ dir, define, inDatabase, serving }) => {
    const retention = { runs: 30 };
    writeFileSync(join(dir, 'routinely.yaml'), `retention: { runs: ${retention.runs}d }`);
    define('one', 'workflow: [{ step: a, agent: set }]');
    await inDatabase(async (database) => {
      await fillHistory(database, { runs: 100_000, days: 89, failureRate: 0.75 });
      await database.script(TEN_STEPS_EACH);
      await database.script('VACUUM ANALYZE');
    });
    await serving(async ({ run, trpc }) => {
      await run('one');
      await trpc.retention.confirm.mutate(retention);
      let isPruning = true;
      async function meanwhile(work: () => Promise<unknown>): Promise<number[]> {
        const times = [];
        while (isPruning) times.push(await timeMs(work));
        return times;
      }
      const [ms, runs] = await Promise.all([
        timeMs(() => trpc.retention.prune.mutate()).finally(() => (isPruning = false)),
        meanwhile(() => run('one')),
        meanwhile(() => trpc.healing.report.query({ time_zone: 'UTC', period: '90d' })),
      ]);
      report({
        what: 'pruning two thirds of a million steps, beside the analytics',
        via: 'tRPC',
        value: ms,
        unit: 'ms',
      });
      report({ what: 'one-step runs meanwhile', via: 'REST', value: runs.length, unit: 'runs' });
      report({ what: 'their p95', via: 'REST', value: p95(runs), unit: 'ms' });
      report({ what: 'the slowest', via: 'REST', value: Math.max(...runs), unit: 'ms' });
    });
  });
