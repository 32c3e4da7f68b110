import type { Budget } from './measure';

/** What the product promises on 2 cores. A suite puts one of these on each figure that it bounds. */
export const BUDGETS = {
  liveLine: { row: 'a printed line reaches the browser, p95', atMost: 100 },
  logIntake: { row: 'log intake', atLeast: 50_000 },
  openLongRun: { row: 'open a run with a million lines', atMost: 1_000 },
  runList: { row: 'run list and filters, p95', atMost: 100 },
  reviewQueue: { row: 'review queue, p95', atMost: 100 },
  analytics: { row: 'heal analytics, p95', atMost: 500 },
  start: { row: 'serve: start', atMost: 2_000 },
  idleMemory: { row: 'serve: idle memory, before any page', atMost: 230 },
  idleMemoryWithPages: { row: 'serve: idle memory, after every page', atMost: 230 },
  quickCommand: { row: 'lint and --help', atMost: 300 },
  embeddedRun: { row: 'run of one step, embedded', atMost: 1_500 },
  // Neither may grow with the runs. The margins are for compiled code, bounded caches and Postgres's own vacuuming.
  waitingMemory: { row: '10,000 waiting runs: more heap', atMost: 5 },
  waitingQueries: { row: '10,000 waiting runs: more queries', atMost: 5 },
  pageWeight: { row: 'JavaScript for a page, gzipped', atMost: 250 },
} satisfies Record<string, Budget>;
