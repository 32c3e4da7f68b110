import { type BudgetUnit, formatBudget } from '@/lib/run/pause';
import type { RunState } from '@/lib/run/state';
import type { EffectOptions, Spending } from './agent';
import type { Ledger, Purse } from './children/ledger';
import { after } from './clock';
import type { PauseReview } from './pauses';

type Spends = NonNullable<EffectOptions['spends']>;

const UNITS: BudgetUnit[] = ['max_cost', 'max_tokens'];
/** Nothing tells a run when another of its family has ended a turn. */
const LOOK_AGAIN_MS = 200;

export interface Grant {
  /** How far it reaches from the least that the turn needs (0) to the most that it may use (1). */
  share: number;
  /** Call it once the turn's usage is recorded. */
  release(): Promise<void> | undefined;
}

/** A run with a parent or children that reach a model. `path` is the runs above it, from the root, and then itself. */
export interface Family {
  ledger: Ledger;
  path: string[];
}

/** Holds what the turns in flight may cost against the run's limits and those above, so that together they cannot pass them. */
export class Budget {
  readonly #held = { max_cost: new Set<{ amount: number }>(), max_tokens: new Set<{ amount: number }>() };
  readonly #waiting = new Set<() => void>();
  /** The purse with the least left, when a turn last asked. */
  readonly #tightest: Partial<Record<BudgetUnit, Purse>> = {};
  #lastPost: Promise<unknown> = Promise.resolve();
  #shared: Promise<unknown> | undefined;

  constructor(
    private readonly state: RunState,
    private readonly family?: Family,
  ) {}

  /** Makes the run's limits known to its family, and frees what it held before a crash. */
  share(): Promise<unknown> {
    this.#shared ??= Promise.all(UNITS.map((unit) => this.#post(unit)));
    return this.#shared;
  }

  /** Waits for turns in flight, which seldom use all that they hold. Nothing when even the least cannot be had. */
  async reserve(spends: Spends, signal: AbortSignal): Promise<Grant | undefined> {
    const unit = unitOf(spends);
    for (;;) {
      signal.throwIfAborted();
      const answer: { grant?: Grant; mustWait?: boolean } = {};
      const take = (purses: Purse[]): number => {
        const fit = this.#fit(unit, spends, purses);
        answer.mustWait = fit === 'later';
        if (typeof fit !== 'object') return 0;
        answer.grant = this.#grant(unit, fit.amount, fit.share);
        return fit.amount;
      };
      try {
        if (this.family) await this.#post(unit, take);
        else take([this.#ownPurse(unit)]);
      } catch (error) {
        await answer.grant?.release();
        throw error;
      }
      if (!answer.mustWait) return answer.grant;
      await this.#nextRelease(signal);
    }
  }

  /** Asks for as much again as the routine allows, and at least for twice what the turn is known to need. */
  reviewOf(needs: Spending): PauseReview {
    const unit = unitOf(needs);
    const { maxCostUsd, maxTokens } = this.state.routine.constraints;
    const purse = (this.family && this.#tightest[unit]) || this.#ownPurse(unit);
    const [limit, spent] = [purse.limit, rounded(purse.spent)];
    const above = this.family?.path.slice(0, -1).includes(purse.run) ? purse.run : undefined;
    const isCost = unit === 'max_cost';
    const again = above ? limit : isCost ? maxCostUsd : maxTokens;
    const enough = Math.max(limit, spent) + Math.max(again, 2 * amountOf(needs));
    const suggested = isCost ? Math.ceil(Number((enough * 100).toFixed(6))) / 100 : Math.ceil(enough);
    const format = (amount: number): string => formatBudget(unit, amount);
    const where = isCost ? '' : ' on models with no known price';
    const [who, whose] = above ? [`The calling run ${above}`, "the calling run's"] : ['The run', "the run's"];
    const message = `${who} has spent ${format(spent)}${where}, and its next turn does not fit in its budget of ${format(limit)}. Raise "constraints.${unit}" to go further.`;
    return {
      kind: 'budget',
      title: `Raise ${whose} budget from ${format(limit)} to ${format(suggested)}?`,
      error: { type: 'resource.exhausted', message },
      pause: { type: 'budget', unit, limit, spent, suggested, ...(above && { run: above }) },
    };
  }

  #fit(unit: BudgetUnit, spends: Spends, purses: Purse[]): { amount: number; share: number } | 'later' | 'never' {
    const [most, least] = [amountOf(spends), amountOf(spends.least ?? spends)];
    const tightest = purses.reduce((a, b) => (leftIn(b) < leftIn(a) ? b : a));
    this.#tightest[unit] = tightest;
    const left = leftIn(tightest);
    if (most <= left) return { amount: most, share: 1 };
    if (rounded(tightest.held) > 0) return 'later';
    return least <= left ? { amount: left, share: (left - least) / (most - least) } : 'never';
  }

  #ownPurse(unit: BudgetUnit): Purse {
    const { limits, costUsd, unpricedTokens } = this.state;
    const held = [...this.#held[unit]].reduce((sum, { amount }) => sum + amount, 0);
    return { run: '', limit: limits[unit], spent: unit === 'max_cost' ? costUsd : unpricedTokens, held };
  }

  /** One at a time, since each states the run's totals. */
  #post(unit: BudgetUnit, take?: (purses: Purse[]) => number): Promise<void> {
    const post = this.#lastPost.then(() => {
      const { limit, spent, held } = this.#ownPurse(unit);
      const { spentBelow, raisedAbove } = this.state;
      const account = { unit, limit, held, spent: spent - spentBelow[unit], raised: raisedAbove[unit] };
      return this.family?.ledger.post({ ...account, path: this.family.path }, take);
    });
    this.#lastPost = post.catch(() => {});
    return post;
  }

  #grant(unit: BudgetUnit, amount: number, share: number): Grant {
    const hold = { amount };
    this.#held[unit].add(hold);
    const release = (): Promise<void> | undefined => {
      this.#held[unit].delete(hold);
      for (const wake of this.#waiting) wake();
      return this.family && this.#post(unit);
    };
    return { share, release };
  }

  #nextRelease(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancelTimer?.();
        this.#waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancelTimer = this.family && after(LOOK_AGAIN_MS, wake);
      this.#waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}

function rounded(amount: number): number {
  return Number(amount.toFixed(8));
}

function leftIn({ limit, spent, held }: Purse): number {
  return Math.max(0, limit - rounded(spent) - held);
}

function unitOf({ usd }: Spending): BudgetUnit {
  return usd === null ? 'max_tokens' : 'max_cost';
}

function amountOf({ usd, tokens }: Spending): number {
  return usd ?? tokens;
}
