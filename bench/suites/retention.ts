import { runIdAt } from '@/server/engine/run-id';
import type { Database } from '@/server/platform/database/database';
import { prune } from '@/server/services/retention/prune';
import { fillRuns } from '@/server/services/testing/many-runs';
import { type Suite, timeMs } from '../measure';
import { inProject } from '../project';

const RUNS = 30_000;

const MILLION_LINES = `
  WITH run AS (UPDATE "Run" SET "lineCount" = 1000000 WHERE id = (SELECT min(id) FROM "Run" WHERE id > $1) RETURNING id)
  INSERT INTO "LogChunk" SELECT id, n * 1000, n * 1000, 'a', (
    SELECT json_build_array(json_build_array(0, 1, 'stdout', json_agg(md5((n * 1000 + line)::text) || md5(line::text))))
    FROM generate_series(1, 1000) line)
  FROM run, generate_series(1, 1000) n`;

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

export const retention: Suite = (report) =>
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
