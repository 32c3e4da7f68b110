import type { Json } from '@/lib/json';
import type { DecisionAction } from '@/lib/review/decision';
import { formatNumber } from '@/lib/words';

/** Why a call waits for a person half-way. Its secrets are masked. */
export type Pause =
  /** `digest` stands for the tool and its input, so that an answer fits no other call. */
  | { type: 'tool'; key: string; digest: string; tool: string; input: Json; reason: string }
  /** An unsafe effect was started, and its end is not on record. */
  | { type: 'cut-off'; key: string; what: string; canGoOn: boolean }
  /** With `run`, the budget is that of a run above this one. */
  | { type: 'budget'; unit: BudgetUnit; limit: number; spent: number; suggested: number; run?: string };

/** The constraint that is spent: dollars, or the tokens of models whose price is not known. */
export type BudgetUnit = 'max_cost' | 'max_tokens';

/** A decision that lets a paused call go on. */
export interface PauseAnswer {
  review: string;
  pause: Pause['type'];
  action: DecisionAction;
  by: string;
  comment?: string;
  ticket: string;
  key?: string;
  digest?: string;
  raised?: { unit: BudgetUnit; limit: number; run?: string };
}

export function formatBudget(unit: BudgetUnit, amount: number): string {
  if (unit === 'max_tokens') return `${formatNumber(amount)} tokens`;
  return `$${amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`;
}
