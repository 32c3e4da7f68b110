import type { FilterParams } from '@/lib/analytics/filter';
import type { Database } from '@/server/platform/database/database';
import { healingReport } from '@/server/services/healing/report';
import { fillHistory } from '@/server/services/healing/testing/history';
import { BUDGETS } from '../budgets';
import { type Figure, p95Ms, type Report, type Suite, timeMs } from '../measure';
import { type BenchServer, inProject } from '../project';

const EVERYTHING = { time_zone: 'Asia/Kathmandu', period: '90d' } as const;

const FILTERS: Record<string, FilterParams> = {
  'no filter': {},
  'one error type': { error_type: 'api.rate_limit' },
  'one step and hour': { routine: 'fetch-news', step: 'notify', weekday: '2', hour: '15' },
};

export const healing: Suite = async (report) => {
  for (const heals of [100_000, 1_000_000]) await analyticsOf(report, heals, measureExport);
};

type Say = (what: string, figure: Omit<Figure, 'what'>) => void;
type Measure = (server: BenchServer, say: Say) => Promise<void>;

/** With a run for each heal. */
export function analyticsOf(report: Report, heals: number, measureMore?: Measure): Promise<void> {
  const say: Say = (what, figure) => report({ what: `${what}, ${heals} heals`, ...figure });
  return inProject(async ({ inDatabase, serving }) => {
    await inDatabase(async (database) => {
      await fillHistory(database, { runs: heals, days: 89, failureRate: 0.75 });
      await measureRollUp(database, say);
    });
    await serving(async (server) => {
      await measurePage(server, say);
      await measureMore?.(server, say);
    });
  });
}

/** From nothing, which a server spreads over the time in which the runs happen. */
async function measureRollUp(database: Database, say: Say): Promise<void> {
  let longest = 0;
  const timed: Database = {
    ...database,
    async query<Row>(text: string, values: unknown[]) {
      const start = performance.now();
      const rows = await database.query<Row>(text, values);
      longest = Math.max(longest, performance.now() - start);
      return rows;
    },
  };
  let heals = 0;
  const ms = await timeMs(async () => {
    heals = (await healingReport({ database: timed }, EVERYTHING)).totals.failures;
  });
  say('diagnosed failures', { via: 'library', value: heals, unit: 'rows' });
  say('roll up everything', { via: 'library', value: ms, unit: 'ms' });
  say('longest query of that', { via: 'library', value: longest, unit: 'ms', budget: { atMost: 100 } });
}

async function measurePage({ trpc }: BenchServer, say: Say): Promise<void> {
  const page = (narrowing: FilterParams): Promise<unknown> => {
    const filter = { ...EVERYTHING, ...narrowing };
    return Promise.all([
      trpc.healing.report.query(filter),
      trpc.runs.list.query({ behind: { set: 'failure', filter }, limit: 8 }),
    ]);
  };
  await trpc.reviews.count.query();
  say('page, at once after a start', {
    via: 'tRPC',
    value: await timeMs(() => page({})),
    unit: 'ms',
    budget: { atMost: BUDGETS.analytics.atMost },
  });
  for (const [name, filter] of Object.entries(FILTERS)) {
    say(`page, ${name}, p95`, {
      via: 'tRPC',
      value: await p95Ms(() => page(filter)),
      unit: 'ms',
      budget: BUDGETS.analytics,
    });
  }
}

async function measureExport({ get }: BenchServer, say: Say): Promise<void> {
  let lines = 0;
  const ms = await timeMs(async () => {
    const { body } = await get(`/heals/export?format=csv&period=${EVERYTHING.period}`);
    for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) lines += piece.split('\n').length - 1;
  });
  say('export as CSV', { via: 'REST', value: (lines * 1000) / ms, unit: 'rows/s' });
}
