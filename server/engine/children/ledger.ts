import type { BudgetUnit } from '@/lib/run/pause';

/** One run's own part of a family's spending. The figures are totals, so posting them twice is harmless. */
export interface Account {
  /** The runs above it, from the root, and then itself. */
  path: string[];
  unit: BudgetUnit;
  limit: number;
  spent: number;
  held: number;
  /** Limits of runs above, which a person raised in answer to this one. */
  raised: Record<string, number>;
}

/** A run's limit, and what it and all below it have spent and hold. */
export interface Purse {
  run: string;
  limit: number;
  spent: number;
  held: number;
}

/** Shared by a run and its descendants, wherever they run. */
export interface Ledger {
  /** Records the account. In the same turn, `take` sees the purses on its path and says how much more it holds. */
  post(account: Account, take?: (purses: Purse[]) => number): Promise<void>;
}

export function memoryLedger(): Ledger {
  const purses = new Map<string, Purse>();
  const accounts = new Map<string, Pick<Account, 'spent' | 'held'>>();
  return {
    async post({ path, unit, limit, spent, held, raised }, take) {
      const own = path.at(-1);
      const before = accounts.get(`${unit} ${own}`) ?? { spent: 0, held: 0 };
      const above = path.map((run) => {
        const purse = purses.get(`${unit} ${run}`) ?? { run, limit: 0, spent: 0, held: 0 };
        purses.set(`${unit} ${run}`, purse);
        purse.limit = Math.max(purse.limit, run === own ? limit : (raised[run] ?? 0));
        purse.spent += spent - before.spent;
        purse.held += held - before.held;
        return purse;
      });
      const more = take?.(structuredClone(above)) ?? 0;
      for (const purse of above) purse.held += more;
      accounts.set(`${unit} ${own}`, { spent, held: held + more });
    },
  };
}
