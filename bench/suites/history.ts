import { fillRuns } from '@/server/services/testing/many-runs';
import { BUDGETS } from '../budgets';
import { p95Ms, type Report, type Suite, timeMs } from '../measure';
import { type BenchProject, type BenchServer, inProject } from '../project';

const SIZES = process.env.BENCH_RUNS ? [Number(process.env.BENCH_RUNS)] : [100_000, 1_000_000];
const LONG_AGO = new Date(Date.now() - 80 * 86_400_000).toISOString().slice(0, 10);

const RUN_PATHS = {
  'no filter': '/runs',
  'routine and status': '/runs?routine=routine-3&status=failed',
  'a rare person': '/runs?person=person-1',
  'a rare error type': '/runs?error_type=rare.error',
  'version and environment': '/runs?routine=routine-3&version=1&environment=staging',
  'a day long ago': `/runs?from=${LONG_AGO}&to=${LONG_AGO}`,
  'a trigger that none has': '/runs?trigger=webhook',
  'text that none has': '/runs?text=nowhere',
  'audit log': '/audit',
  'audit log, text that none has': '/audit?text=nowhere',
};

const REVIEW_PATHS = {
  'open reviews': '/reviews',
  'my reviews': '/reviews?mine=true',
  'open, routine and kind': '/reviews?routine=routine-3&kind=failure',
  'open, a rare error type': '/reviews?error_type=rare.error',
  'closed reviews': '/reviews?state=closed',
  'closed, routine and kind': '/reviews?state=closed&routine=routine-3&kind=failure',
  'closed, a rare error type': '/reviews?state=closed&error_type=rare.error',
  'closed, an error type that none has': '/reviews?state=closed&error_type=nowhere',
  'closed, a step that none has': '/reviews?state=closed&step=nowhere',
};

// One for each run that failed and for each in staging, which is 22 in 100. Those of the last four days are open.
const FILL_REVIEWS = `
  INSERT INTO "Review" (id, "runId", routine, step, kind, title, "errorType", approvers, "createdAt", "closedAt", outcome)
  SELECT id || '-1', id, routine, 'step-' || abs(hashtext(id) % 5), CASE WHEN error IS NULL THEN 'approval' ELSE 'failure' END,
    'Look at ' || id, error::json->>'type', CASE WHEN error IS NULL THEN ARRAY['team-' || version] ELSE '{}' END, "createdAt",
    CASE WHEN is_old THEN "createdAt" + interval '1 hour' END, CASE WHEN is_old THEN 'reject' END
  FROM "Run", LATERAL (SELECT "createdAt" < now() - interval '4 days' AS is_old) age
  WHERE status = 'failed' OR environment = 'staging'`;

export const history: Suite = async (report) => {
  for (const runs of SIZES) {
    await withHistory(runs, async (server, { command }) => {
      await timeLists(report, server, runs);
      const searchMs = await timeMs(() => command('runs', 'list', '--text', 'nowhere'));
      report({ what: `text search to the end, ${runs} runs`, via: 'command', value: searchMs, unit: 'ms' });
      let lines = 0;
      const exportMs = await timeMs(async () => {
        lines = (await server.read('/api/v1/audit/export?format=csv')).split('\n').length;
      });
      report({ what: `audit export, ${runs} runs`, via: 'REST', value: (lines * 1000) / exportMs, unit: 'rows/s' });
    });
  }
};

export function listsOf(report: Report, runs: number): Promise<void> {
  return withHistory(runs, (server) => timeLists(report, server, runs));
}

function withHistory(runs: number, work: (server: BenchServer, project: BenchProject) => Promise<void>): Promise<void> {
  return inProject(async (project) => {
    await project.inDatabase(async (database) => {
      await fillRuns(database, runs, Date.now());
      await database.script(FILL_REVIEWS);
      await database.script('VACUUM ANALYZE "Review"');
    });
    await project.serving(async (server) => {
      // A server's first work on a new history is to roll it up, which would be measured too.
      await server.trpc.healing.report.query({ period: '365d' });
      await work(server, project);
    });
  });
}

async function timeLists(report: Report, { read, trpc }: BenchServer, runs: number): Promise<void> {
  for (const [paths, budget] of [
    [RUN_PATHS, BUDGETS.runList],
    [REVIEW_PATHS, BUDGETS.reviewQueue],
  ] as const) {
    for (const [name, path] of Object.entries(paths)) {
      const value = await p95Ms(() => read(`/api/v1${path}`));
      report({ what: `${name}, p95, ${runs} runs`, via: 'REST', value, unit: 'ms', budget });
    }
  }
  const value = await p95Ms(() => trpc.reviews.count.query());
  report({ what: `count my reviews, p95, ${runs} runs`, via: 'tRPC', value, unit: 'ms', budget: BUDGETS.reviewQueue });
}
