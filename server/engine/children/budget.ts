import type { RunState } from '@/lib/run/state';
import { warn } from '@/server/platform/log';
import { Budget } from '../budget';
import type { Engine, StoredRun } from '../run-context';
import { parentageOf } from './children';

/** Only a run whose spending others share goes through the ledger. */
export function budgetOf(run: StoredRun, state: RunState, { children }: Engine): Budget {
  const { models, children: below } = run.snapshot;
  const above = parentageOf(run)?.ancestors ?? [];
  const isShared = models && (above.length > 0 || Object.values(below ?? {}).some((child) => child.models));
  if (!isShared || !children) return new Budget(state);
  const budget = new Budget(state, { ledger: children.ledger, path: [...above, run.id] });
  if (run.events.length > 0) budget.share().catch((error) => warn(`cannot post the spending of run ${run.id}`, error));
  return budget;
}
