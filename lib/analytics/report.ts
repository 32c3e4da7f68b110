import type { Calendar, Slot } from './calendar';

/** A routine is flagged, and a heal suggested for good, above this share of runs. */
export const TOO_OFTEN = 0.2;

/** Of diagnosed failures, by when they happened. */
export interface HealCounts {
  failures: number;
  /** Those that healing retried, and of those the ones whose retry succeeded and failed. */
  heals: number;
  succeeded: number;
  failed: number;
  spent_ms: number;
  cost_usd: number;
}

/** Of runs, by when they were started. */
export interface RunCounts {
  runs: number;
  runs_succeeded: number;
  runs_failed: number;
  /** Those with a heal. */
  runs_healed: number;
  /** Those that succeeded, with a heal whose retry succeeded. */
  runs_saved: number;
}

/** What models cost in the runs that were started in the period. */
export interface Spending {
  routine: string;
  /** The runs that cost something, or have no price. */
  runs: number;
  /** Of the runs that have a price. */
  cost_usd: number;
  unpriced_runs: number;
}

export type Counts = HealCounts & RunCounts;

export interface Ranking<Row> {
  /** The largest. */
  rows: Row[];
  /** How many there are in all. */
  count: number;
}

export interface HealingReport {
  totals: Counts;
  unit: Calendar['unit'];
  slots: (Slot & Counts)[];
  /** Failures in each hour of the week, from Monday 00:00. The filter's weekday and hour do not narrow it. */
  week: number[];
  error_types: Ranking<HealCounts & { name: string }>;
  actions: Ranking<HealCounts & { name: string }>;
  steps: Ranking<HealCounts & { name: string; routine: string }>;
  routines: Ranking<Counts & { name: string; flagged: boolean }>;
  /** Every routine that used a model, the dearest first. */
  spending: Spending[];
  unclassified: Ranking<HealCounts & { name: string }>;
}

export function healRate({ runs, runs_healed }: RunCounts): number | undefined {
  return runs > 0 ? runs_healed / runs : undefined;
}

export function healSuccess({ succeeded, failed }: HealCounts): number | undefined {
  return succeeded + failed > 0 ? succeeded / (succeeded + failed) : undefined;
}
