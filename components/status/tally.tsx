import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { formatCount, formatNumber } from '@/components/ui/format';
import { TONE_TEXT } from '@/components/ui/tone';
import { type Elements, endedCount, fileStepId } from '@/lib/run/elements';
import type { StepState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { countHeals, STATUSES } from './status';

/** The bar fills from the left as elements end. */
const ORDER = ['succeeded', 'skipped', 'cancelled', 'blocked', 'failed', 'needs_review', 'waiting', 'running'] as const;

/** The share of each status. One failure in ten thousand still gets a mark that can be seen. */
export function TallyBar({ elements, className }: { elements: Elements; className?: string }): ReactNode {
  const { tally, count } = elements;
  return (
    <span aria-hidden className={cn('flex gap-px overflow-hidden rounded-full bg-pressed', className)}>
      {ORDER.filter((status) => tally[status] > 0).map((status) => (
        <span
          key={status}
          className={cn('min-w-1 bg-current', TONE_TEXT[STATUSES[status].tone])}
          style={{ width: `${(tally[status] / count) * 100}%` }}
        />
      ))}
    </span>
  );
}

/** How far a step is through its elements or rounds, in the few words that fit on a card. */
export function describeTally({ status, definition }: StepState, elements: Elements): string {
  const { kind, count, tally } = elements;
  if (kind === 'repeat') {
    return hasEnded(status) ? formatCount(count, 'round') : `Round ${count} of ${definition.repeat?.max}`;
  }
  const [ended, all] = [endedCount(elements), formatNumber(count)];
  if (!hasEnded(status)) return `${formatNumber(ended)} of ${all}`;
  if (tally.failed > 0) return `${formatNumber(tally.failed)} of ${all} failed`;
  return tally.succeeded === count ? `${all} done` : `${formatNumber(tally.succeeded)} of ${all} done`;
}

type Steps = ReadonlyMap<string, StepState>;

/** The page replaces the steps at each change, and all cards share one count of them. */
const healCounts = new WeakMap<Steps, Map<string, number>>();

/** Of a step of the file, with those of its elements and rounds. */
export function countHealsWithin(steps: Steps | undefined, id: string): number {
  if (!steps) return 0;
  let counts = healCounts.get(steps);
  if (!counts) {
    counts = new Map();
    for (const [key, step] of steps) {
      const heals = countHeals(step);
      if (heals > 0) counts.set(fileStepId(key), (counts.get(fileStepId(key)) ?? 0) + heals);
    }
    healCounts.set(steps, counts);
  }
  return counts.get(id) ?? 0;
}
