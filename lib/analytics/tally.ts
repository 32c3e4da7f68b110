import type { HealResult } from '@/lib/heal/facts';
import type { RunStatus } from '@/lib/run/status';
import { type Block, type HealKind, isMatch, UNPRICED } from './block';
import { type Calendar, HOURS_IN_WEEK, lookUp } from './calendar';
import type { HealFilter, RunSet } from './filter';
import { type Counts, type HealingReport, healRate, type Ranking, type Spending, TOO_OFTEN } from './report';

const ROWS_IN_RANKING = 50;

/** What a run's matching heals came to. */
const [UNHEALED, HEALED, CURED] = [0, 1, 2];

export interface Question {
  filter: HealFilter;
  calendar: Calendar;
}

type NamedCounts = Counts & { name: string };

interface KindTally {
  result: HealResult;
  counts: Counts;
}

/** Adds up blocks, one at a time. */
export class Tally {
  readonly #slots: Counts[];
  readonly #week = new Uint32Array(HOURS_IN_WEEK);
  /** By identity, so equal kinds may have several entries. Null for one that the filter leaves out. */
  readonly #kinds = new Map<HealKind, KindTally | null>();
  readonly #runsOfRoutines = new Map<string, Counts>();
  readonly #spending = new Map<string, Spending>();

  constructor(private readonly question: Question) {
    this.#slots = question.calendar.slots.map(noCounts);
  }

  add(block: Block): void {
    const kinds = block.healKinds.map((kind) => this.#tallyOf(kind));
    this.#addHeals(block, kinds);
    this.#addRuns(
      block,
      healingOfRuns(
        block,
        kinds.map((kind) => kind?.result),
      ),
    );
  }

  #tallyOf(kind: HealKind): KindTally | null {
    let tally = this.#kinds.get(kind);
    if (tally === undefined) {
      tally = isMatch(this.question.filter, kind) ? { result: kind[4], counts: noCounts() } : null;
      this.#kinds.set(kind, tally);
    }
    return tally;
  }

  #addHeals({ healKind, healQuarter, healMs, healMicroUsd }: Block, kinds: (KindTally | null)[]): void {
    const { first, slotOf, weekHourOf } = this.question.calendar;
    for (let heal = 0; heal < healKind.length; heal++) {
      const kind = kinds[healKind[heal] ?? 0];
      const quarter = (healQuarter[heal] ?? 0) - first;
      const weekHour = lookUp(weekHourOf, quarter);
      if (!kind || weekHour < 0) continue;
      this.#week[weekHour] = (this.#week[weekHour] ?? 0) + 1;
      const slot = lookUp(slotOf, quarter);
      const ofSlot = slot >= 0 && this.#slots[slot];
      if (!ofSlot) continue;
      const ms = healMs[heal] ?? 0;
      const usd = (healMicroUsd[heal] ?? 0) / 1e6;
      countHeal(ofSlot, kind.result, ms, usd);
      countHeal(kind.counts, kind.result, ms, usd);
    }
  }

  #sumBy(nameOf: (kind: HealKind) => string | null, groups = new Map<string, Counts>()): NamedCounts[] {
    for (const [kind, tally] of this.#kinds) {
      const name = nameOf(kind);
      if (name !== null && tally?.counts.failures) addCounts(countsAt(groups, name), tally.counts);
    }
    return [...groups].map(([name, counts]) => ({ name, ...counts }));
  }

  #addRuns(block: Block, healing: Uint8Array): void {
    const { filter, calendar } = this.question;
    const kinds = block.runKinds.map(([routine, status]) =>
      (filter.routine ?? routine) === routine
        ? { routine, status, ofRoutine: countsAt(this.#runsOfRoutines, routine) }
        : undefined,
    );
    for (let run = 0; run < block.runKind.length; run++) {
      const kind = kinds[block.runKind[run] ?? 0];
      const slot = lookUp(calendar.slotOf, (block.runQuarter[run] ?? 0) - calendar.first);
      const ofSlot = slot >= 0 && this.#slots[slot];
      if (!kind || !ofSlot) continue;
      countRun(ofSlot, kind.status, healing[run]);
      countRun(kind.ofRoutine, kind.status, healing[run]);
      const microUsd = block.runMicroUsd[run];
      if (microUsd) this.#addCost(kind.routine, microUsd);
    }
  }

  #addCost(routine: string, microUsd: number): void {
    let spending = this.#spending.get(routine);
    if (!spending) {
      spending = { routine, runs: 0, cost_usd: 0, unpriced_runs: 0 };
      this.#spending.set(routine, spending);
    }
    spending.runs++;
    if (microUsd === UNPRICED) spending.unpriced_runs++;
    else spending.cost_usd += microUsd / 1e6;
  }

  report(): HealingReport {
    const { unit, slots } = this.question.calendar;
    const routines = this.#sumBy(([routine]) => routine, structuredClone(this.#runsOfRoutines))
      .filter((row) => row.failures + row.runs_healed > 0)
      .map((row) => ({ ...row, flagged: (healRate(row) ?? 0) > TOO_OFTEN }));
    const steps = this.#sumBy(([routine, step]) => `${routine}\0${step}`).map((row) => {
      const [routine = '', name = ''] = row.name.split('\0');
      return { ...row, routine, name };
    });
    return {
      totals: this.#slots.reduce(addCounts, noCounts()),
      unit,
      slots: slots.map((slot, index) => ({ ...slot, ...(this.#slots[index] ?? noCounts()) })),
      week: [...this.#week],
      error_types: ranked(this.#sumBy(([, , errorType]) => errorType)),
      actions: ranked(this.#sumBy(([, , , action]) => action)),
      steps: ranked(steps),
      routines: ranked(routines, (row) => healRate(row) ?? 0),
      spending: [...this.#spending.values()].sort((a, b) => b.cost_usd - a.cost_usd || b.runs - a.runs),
      unclassified: ranked(this.#sumBy(([, , , , , signature]) => signature)),
    };
  }
}

/** The places in a block, newest first, of the runs that a figure counts. */
export function pickRuns(block: Block, { filter, calendar }: Question, set: RunSet, status?: RunStatus): number[] {
  const isInTime = (quarter = 0): boolean => lookUp(calendar.slotOf, quarter - calendar.first) >= 0;
  const matching = block.healKinds.map((kind) => (isMatch(filter, kind) ? kind[4] : undefined));
  if (set !== 'started' && !matching.some(Boolean)) return [];
  const picked = new Set<number>();
  if (set === 'failure') {
    for (let heal = 0; heal < block.healRun.length; heal++) {
      if (matching[block.healKind[heal] ?? 0] && isInTime(block.healQuarter[heal]))
        picked.add(block.healRun[heal] ?? 0);
    }
  } else {
    const least = { started: UNHEALED, healed: HEALED, saved: CURED }[set];
    healingOfRuns(block, matching).forEach((healing, run) => {
      if (healing >= least && isInTime(block.runQuarter[run])) picked.add(run);
    });
  }
  const isWanted = block.runKinds.map(
    ([routine, own]) =>
      (filter.routine ?? routine) === routine && (status ?? own) === own && (set !== 'saved' || own === 'succeeded'),
  );
  return [...picked].filter((run) => isWanted[block.runKind[run] ?? 0]).sort((a, b) => b - a);
}

/** `results` has one for each kind of the block that the filter lets through. */
function healingOfRuns(block: Block, results: (HealResult | undefined)[]): Uint8Array {
  const levels = results.map((result = 'none') =>
    result === 'none' ? UNHEALED : result === 'succeeded' ? CURED : HEALED,
  );
  const healing = new Uint8Array(block.runKind.length);
  for (let heal = 0; heal < block.healRun.length; heal++) {
    const run = block.healRun[heal] ?? 0;
    healing[run] = Math.max(healing[run] ?? UNHEALED, levels[block.healKind[heal] ?? 0] ?? UNHEALED);
  }
  return healing;
}

function countHeal(counts: Counts, result: HealResult, ms: number, usd: number): void {
  counts.failures++;
  if (result === 'none') return;
  counts.heals++;
  if (result === 'succeeded') counts.succeeded++;
  else if (result === 'failed') counts.failed++;
  counts.spent_ms += ms;
  counts.cost_usd += usd;
}

function countRun(counts: Counts, status: RunStatus, healing: number | undefined): void {
  counts.runs++;
  if (status === 'succeeded') counts.runs_succeeded++;
  else if (status === 'failed') counts.runs_failed++;
  if (healing !== UNHEALED) counts.runs_healed++;
  if (status === 'succeeded' && healing === CURED) counts.runs_saved++;
}

function noCounts(): Counts {
  return {
    failures: 0,
    heals: 0,
    succeeded: 0,
    failed: 0,
    spent_ms: 0,
    cost_usd: 0,
    runs: 0,
    runs_succeeded: 0,
    runs_failed: 0,
    runs_healed: 0,
    runs_saved: 0,
  };
}

function addCounts(sum: Counts, more: Counts): Counts {
  for (const name of Object.keys(sum) as (keyof Counts)[]) sum[name] += more[name];
  return sum;
}

function countsAt(groups: Map<string, Counts>, name: string): Counts {
  let counts = groups.get(name);
  if (!counts) {
    counts = noCounts();
    groups.set(name, counts);
  }
  return counts;
}

function ranked<Row extends NamedCounts>(rows: Row[], size = (row: Row) => row.failures): Ranking<Row> {
  rows.sort((a, b) => size(b) - size(a) || b.failures - a.failures || (a.name < b.name ? -1 : 1));
  return { rows: rows.slice(0, ROWS_IN_RANKING), count: rows.length };
}
