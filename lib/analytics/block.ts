import type { HealResult } from '@/lib/heal/facts';
import type { RunStatus } from '@/lib/run/status';
import type { HealFilter } from './filter';

export type RunKind = [routine: string, status: RunStatus];

export type HealKind = [
  routine: string,
  step: string,
  errorType: string,
  action: string | null,
  result: HealResult,
  /** Only of an unclassified error. */
  signature: string | null,
];

export const RUN_COLUMNS = ['runQuarter', 'runKind', 'runMicroUsd'] as const;
/** `healRun` is the run's place in the block. */
export const HEAL_COLUMNS = ['healRun', 'healQuarter', 'healKind', 'healMs', 'healMicroUsd'] as const;

/**
 * Consecutive runs and their diagnosed failures, as columns of numbers. Sums kept for each combination of filters
 * would be nearly as many as the rows, and could not count a run with two kinds of heal once.
 */
export interface Block extends Record<(typeof RUN_COLUMNS | typeof HEAL_COLUMNS)[number], Uint32Array> {
  runKinds: RunKind[];
  healKinds: HealKind[];
}

export type RunRow = [id: string, quarter: number, usd: number | null, ...kind: RunKind];
export type HealRow = [runId: string, attempt: number, quarter: number, ms: number, usd: number, ...kind: HealKind];

const LARGEST = 2 ** 32 - 1;
/** In `runMicroUsd`, for a run that used a model with no price. */
export const UNPRICED = LARGEST;

export function blockOf(runs: RunRow[], allHeals: HealRow[]): Block {
  const places = new Map(runs.map(([id], place) => [id, place]));
  // A run that began between the two queries is left for the next reading.
  const heals = allHeals.filter(([runId]) => places.has(runId));
  const [runKinds, runKind] = numbered(runs.map(([, , , ...kind]) => kind));
  const [healKinds, healKind] = numbered(heals.map(([, , , , , ...kind]) => kind));
  const column = (read: (row: HealRow) => number): Uint32Array =>
    Uint32Array.from(heals.map((row) => Math.min(LARGEST, Math.round(read(row)))));
  return {
    runKinds,
    runKind,
    runQuarter: Uint32Array.from(runs.map((row) => row[1])),
    runMicroUsd: Uint32Array.from(
      runs.map(([, , usd]) => (usd === null ? UNPRICED : Math.min(UNPRICED - 1, Math.round(usd * 1e6)))),
    ),
    healKinds,
    healKind,
    healRun: column((row) => places.get(row[0]) ?? 0),
    healQuarter: column((row) => row[2]),
    healMs: column((row) => row[3]),
    healMicroUsd: column((row) => row[4] * 1e6),
  };
}

function numbered<Kind extends unknown[]>(all: Kind[]): [distinct: Kind[], numbers: Uint32Array] {
  const distinct: Kind[] = [];
  const numberOf = new Map<string, number>();
  const numbers = all.map((kind) => {
    const key = kind.join('\0');
    const number = numberOf.get(key) ?? distinct.push(kind) - 1;
    numberOf.set(key, number);
    return number;
  });
  return [distinct, Uint32Array.from(numbers)];
}

export function isMatch(filter: HealFilter, [routine, step, errorType, action, result, signature]: HealKind): boolean {
  return (
    (filter.routine ?? routine) === routine &&
    (filter.step ?? step) === step &&
    (filter.error_type ?? errorType) === errorType &&
    (filter.action ?? action) === action &&
    (filter.result ?? result) === result &&
    (filter.message ?? signature) === signature
  );
}
