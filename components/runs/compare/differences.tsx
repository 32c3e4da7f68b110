import type { ReactNode } from 'react';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatCost, formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { formatDuration } from '@/lib/duration';
import { errorChanges, type RunComparison, type StepSide, type ValueChange } from '@/lib/run/compare';
import { runPath } from '../run-path';

export function spentOn(ms: number | null, usd: number | null): string {
  return [ms !== null && formatDuration(ms), usd !== 0 && formatCost(usd)].filter(Boolean).join(' · ');
}

export function Changes({ name = '', changes }: { name?: string; changes: ValueChange[] }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-x-3 gap-y-1 font-mono text-xs empty:hidden sm:grid-cols-3">
      {changes.map(({ path, a, b }) => (
        <div key={path} className="wrap-anywhere contents">
          <dt className="py-0.5 text-muted max-sm:col-span-2">{[name, path].filter(Boolean).join(' ')}</dt>
          <Value side="A" text={a} className="bg-pressed" />
          <Value side="B" text={b} className="bg-accent/10" />
        </div>
      ))}
    </dl>
  );
}

function Value({ side, text, className }: { side: string; text: string | null; className: string }): ReactNode {
  return (
    <dd className={cn('rounded px-1.5 py-0.5', text === null ? 'text-faint' : className)}>
      <span className="sr-only">{side}: </span>
      {text ?? 'none'}
    </dd>
  );
}

export function StepTable({ comparison }: { comparison: RunComparison }): ReactNode {
  const { a, b, steps, first_difference } = comparison;
  return (
    <ol className="divide-y overflow-hidden rounded-lg border">
      <li
        aria-hidden
        className="grid grid-cols-2 gap-x-3 bg-sunken px-3 py-1.5 font-medium text-faint text-xs sm:grid-cols-3"
      >
        <span className="max-sm:hidden">Step</span>
        <span>A</span>
        <span>B</span>
      </li>
      {steps.map((step) => (
        <li
          key={step.id}
          className={cn(
            'flex flex-col gap-1.5 px-3 py-2',
            step.id === first_difference && 'shadow-[inset_2px_0_var(--color-warn)]',
          )}
        >
          <div className="grid grid-cols-2 items-center gap-x-3 gap-y-1 sm:grid-cols-3">
            <span className="flex min-w-0 items-center gap-2 max-sm:col-span-2">
              <span className={cn('truncate', step.differs ? 'font-medium' : 'text-muted')}>{step.id}</span>
              {step.id === first_difference && <Badge tone="warn">First difference</Badge>}
            </span>
            <StepCell name="A" side={step.a} href={runPath(a.id, step.id)} />
            <StepCell name="B" side={step.b} href={runPath(b.id, step.id)} />
          </div>
          <Changes name="output" changes={step.output} />
          <Changes name="error" changes={errorChanges(step)} />
        </li>
      ))}
    </ol>
  );
}

function StepCell({ name, side, href }: { name: string; side: StepSide | null; href: string }): ReactNode {
  if (!side) return <span className="text-faint text-xs">Not in {name}</span>;
  return (
    <Link href={href} className="flex flex-wrap items-center gap-x-2 text-muted hover:text-ink">
      <span className="sr-only">{name}: </span>
      <StatusIcon status={side.status} />
      {STATUSES[side.status].label}
      <span className="text-faint text-xs tabular-nums">
        {spentOn(side.ms, side.cost_usd)}
        {side.attempts > 1 && ` · ${formatCount(side.attempts, 'attempt')}`}
      </span>
    </Link>
  );
}
