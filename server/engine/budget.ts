import { type BudgetUnit, formatBudget } from '@/lib/run/pause';
import type { RunState } from '@/lib/run/state';
import type { EffectOptions, Spending } from './agent';
import type { PauseReview } from './pauses';

type Spends = NonNullable<EffectOptions['spends']>;

export interface Grant {
  /** How far it reaches from the least that the turn needs (0) to the most that it may use (1). */
  share: number;
  /** Call it once the turn's usage is recorded. */
  release(): void;
}

/** Holds what the turns in flight may cost against the run's limits, so that together they cannot pass them. */
export class Budget {
  readonly #held = { max_cost: new Set<{ amount: number }>(), max_tokens: new Set<{ amount: number }>() };
  readonly #waiting = new Set<() => void>();

  constructor(private readonly state: RunState) {}

  /** Waits for turns in flight, which seldom use all that they hold. Nothing when even the least cannot be had. */
  async reserve(spends: Spends, signal: AbortSignal): Promise<Grant | undefined> {
    const unit = unitOf(spends);
    const [most, least] = [amountOf(spends), amountOf(spends.least ?? spends)];
    const held = this.#held[unit];
    for (;;) {
      signal.throwIfAborted();
      const reserved = [...held].reduce((sum, { amount }) => sum + amount, 0);
      const left = Math.max(0, this.state.limits[unit] - this.#spent(unit) - reserved);
      if (most <= left) return this.#grant(unit, most, 1);
      if (held.size === 0) return least <= left ? this.#grant(unit, left, (left - least) / (most - least)) : undefined;
      await this.#nextRelease(signal);
    }
  }

  /** Asks for as much again as the routine allows, and at least for twice what the turn is known to need. */
  reviewOf(needs: Spending): PauseReview {
    const unit = unitOf(needs);
    const { maxCostUsd, maxTokens } = this.state.routine.constraints;
    const [limit, spent] = [this.state.limits[unit], this.#spent(unit)];
    const isCost = unit === 'max_cost';
    const enough = Math.max(limit, spent) + Math.max(isCost ? maxCostUsd : maxTokens, 2 * amountOf(needs));
    const suggested = isCost ? Math.ceil(Number((enough * 100).toFixed(6))) / 100 : Math.ceil(enough);
    const format = (amount: number): string => formatBudget(unit, amount);
    const where = isCost ? '' : ' on models with no known price';
    const message = `The run has spent ${format(spent)}${where}, and its next turn does not fit in its budget of ${format(limit)}. Raise "constraints.${unit}" to go further.`;
    return {
      kind: 'budget',
      title: `Raise the run's budget from ${format(limit)} to ${format(suggested)}?`,
      error: { type: 'resource.exhausted', message },
      pause: { type: 'budget', unit, limit, spent, suggested },
    };
  }

  #spent(unit: BudgetUnit): number {
    return unit === 'max_cost' ? Number(this.state.costUsd.toFixed(8)) : this.state.unpricedTokens;
  }

  #grant(unit: BudgetUnit, amount: number, share: number): Grant {
    const hold = { amount };
    this.#held[unit].add(hold);
    const release = (): void => {
      this.#held[unit].delete(hold);
      for (const wake of this.#waiting) wake();
    };
    return { share, release };
  }

  #nextRelease(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}

function unitOf({ usd }: Spending): BudgetUnit {
  return usd === null ? 'max_tokens' : 'max_cost';
}

function amountOf({ usd, tokens }: Spending): number {
  return usd ?? tokens;
}
