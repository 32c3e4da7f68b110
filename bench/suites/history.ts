import { openDatabase } from '@/server/platform/database/open';
import { readSettings } from '@/server/platform/settings';
import { fillRuns } from '@/server/services/testing/many-runs';
import { type Suite, timeMs } from '../measure';
import { inProject, POSTGRES_URL } from '../project';

const SIZES = process.env.BENCH_RUNS ? [Number(process.env.BENCH_RUNS)] : [100_000, 1_000_000];
const REPEATS = 20;
const LONG_AGO = new Date(Date.now() - 80 * 86_400_000).toISOString().slice(0, 10);

const PATHS = {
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

export const history: Suite = async (report) => {
  for (const runs of SIZES) {
    await inProject(async ({ dir, command, serving }) => {
      await command('runs', 'list');
      const database = await openDatabase(readSettings(dir, { ROUTINELY_DATABASE_URL: POSTGRES_URL }));
      try {
        await database.script('TRUNCATE "Run", "RunBlock", "StaleRun" CASCADE');
        await fillRuns(database, runs, Date.now());
      } finally {
        await database.close();
      }
      await serving(async ({ get, trpc }) => {
        // A server's first work on a new history is to roll it up, which would be measured too.
        await trpc.healing.report.query({ period: '365d' });
        async function read(path: string): Promise<string> {
          const response = await get(path);
          if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
          return response.text();
        }
        for (const [name, path] of Object.entries(PATHS)) {
          await read(path);
          const times: number[] = [];
          for (let n = 0; n < REPEATS; n++) times.push(await timeMs(() => read(path)));
          const value = times.sort((a, b) => a - b)[REPEATS * 0.95 - 1] ?? Number.NaN;
          report({ what: `${name}, p95, ${runs} runs`, via: 'REST', value, unit: 'ms', budget: { atMost: 100 } });
        }
        const searchMs = await timeMs(() => command('runs', 'list', '--text', 'nowhere'));
        report({ what: `text search to the end, ${runs} runs`, via: 'command', value: searchMs, unit: 'ms' });
        let lines = 0;
        const exportMs = await timeMs(async () => {
          lines = (await read('/audit/export?format=csv')).split('\n').length;
        });
        report({ what: `audit export, ${runs} runs`, via: 'REST', value: (lines * 1000) / exportMs, unit: 'rows/s' });
      });
    });
  }
};
