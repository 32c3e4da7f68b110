import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { formatNumber, formatSpending, formatTokens } from '@/components/ui/format';
import { allBeneath } from '@/lib/run/elements';
import type { RunState, StepState } from '@/lib/run/state';
import type { Usage } from '@/lib/run/usage';

/** Of all its attempts, with their repairs and diagnoses. */
export function usageOfStep({ attempts }: StepState): Usage[] {
  return attempts.flatMap(({ effects }) => effects.flatMap(({ usage }) => usage ?? []));
}

/** With that of its elements and rounds. */
export function usageWithin(state: RunState, step: StepState): Usage[] {
  return [step, ...allBeneath(state, step)].flatMap(usageOfStep);
}

export function spendingOf(usage: Usage[]): string {
  const known = usage.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);
  return formatSpending(
    known,
    usage.some(({ costUsd }) => costUsd === null),
  );
}

/** The tokens and the cost of some turns. What came from the cache or went into it is part of "in". */
export function UsageLine({ usage, className }: { usage: Usage[]; className?: string }): ReactNode {
  const sum = (name: Extract<keyof Usage, `${string}Tokens`>): number =>
    usage.reduce((total, turn) => total + turn[name], 0);
  const [fresh, read, written] = [sum('inputTokens'), sum('cacheReadTokens'), sum('cacheWriteTokens')];
  const output = sum('outputTokens');
  const exact = [
    `${formatNumber(fresh)} tokens in`,
    `${formatNumber(read)} read from the cache`,
    `${formatNumber(written)} written to the cache`,
    `${formatNumber(output)} out`,
  ];
  const cache = [read > 0 && `${formatTokens(read)} cached`, written > 0 && `${formatTokens(written)} to cache`];
  const cached = cache.filter(Boolean).join(', ');
  return (
    <span title={exact.join('\n')} className={cn('tabular-nums', className)}>
      {formatTokens(fresh + read + written)} in{cached && ` (${cached})`} · {formatTokens(output)} out ·{' '}
      <span className="whitespace-nowrap">{spendingOf(usage)}</span>
    </span>
  );
}
