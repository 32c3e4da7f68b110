import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { reviewPath } from '@/components/reviews/words';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { formatNumber, formatSpending } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/section';
import { type ChildRun, childrenOf } from '@/lib/run/children';
import type { StepState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { runPath } from '../run-path';

const MAX_SHOWN = 5;

/** The runs that these steps have started, as the parent last heard of them. */
export function ChildRuns({ runId, steps }: { runId: string; steps: StepState[] }): ReactNode {
  const children = steps.flatMap((step) => childrenOf(step).map((child) => ({ step: step.definition.id, child })));
  if (children.length === 0) return null;
  const all = children.length > MAX_SHOWN && (
    <Link href={`/runs?parent=${runId}`} className="text-accent text-xs hover:underline">
      See all {formatNumber(children.length)}
    </Link>
  );
  return (
    <Section title={children.length === 1 ? 'Child run' : 'Child runs'} aside={all}>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {children.slice(0, MAX_SHOWN).map(({ step, child }) => (
          <Child key={child.id} child={child} step={steps.length > 1 ? step : undefined} />
        ))}
      </ul>
    </Section>
  );
}

function Child({ child, step }: { child: ChildRun; step: string | undefined }): ReactNode {
  const { id, routine, status, costUsd, hasUnknownCost, reviews = [] } = child;
  const cost = (costUsd > 0 || hasUnknownCost) && formatSpending(costUsd, hasUnknownCost);
  return (
    <li>
      <Link
        href={runPath(id)}
        className="flex items-center gap-2 px-3 py-2 hover:bg-hover focus-visible:-outline-offset-2"
      >
        <StatusIcon status={status} />
        <span className="truncate font-medium">{routine}</span>{' '}
        <span className="flex-1 truncate text-faint text-xs tabular-nums">
          {[step, STATUSES[status].label, cost].filter(Boolean).join(' · ')}
        </span>
        <ArrowUpRight className="size-3.5 shrink-0 text-faint" />
      </Link>
      {!hasEnded(status) &&
        reviews.slice(0, MAX_SHOWN).map((review) => (
          <p key={review.id} className="truncate px-3 pb-2 pl-8.5 text-faint text-xs">
            Waits for{' '}
            <Link href={reviewPath(review.id)} className="text-accent hover:underline">
              {review.title}
            </Link>
          </p>
        ))}
    </li>
  );
}
