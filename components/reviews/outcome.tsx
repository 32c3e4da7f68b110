import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { runPath } from '@/components/runs/run-path';
import type { Run } from '@/components/runs/use-run';
import { StatusBadge } from '@/components/status/status';
import { Button, buttonClass } from '@/components/ui/button';
import { KeyHint } from '@/components/ui/key-hint';
import { Link } from '@/components/ui/link';
import { TimeAgo } from '@/components/ui/time';
import { isApproval } from '@/lib/review/approval';
import { closersOf, type ReviewSummary } from '@/lib/review/review';
import type { Pause } from '@/lib/run/pause';
import { TeachOffer } from './teach/teach-offer';
import { outcomeLabel, reviewPath } from './words';

interface OutcomeProps {
  closed: NonNullable<ReviewSummary['closed']>;
  pause: Pause | null | undefined;
  run: Run | undefined;
  stepId: string;
  onNext: (() => void) | undefined;
}

/** The report may have been scrolled when the decision was made. */
function reveal(outcome: HTMLElement | null): void {
  outcome?.closest('article')?.scrollTo({ top: 0 });
}

/** What was decided, and how the run has gone on since. */
export function Outcome({ closed, pause, run, stepId, onNext }: OutcomeProps): ReactNode {
  const step = run?.state.steps.get(stepId);
  return (
    <section ref={reveal} aria-label="Outcome" className="divide-y rounded-lg border bg-raised shadow-xs">
      <div className="flex items-start gap-3 px-3 py-2.5">
        <div className="wrap-anywhere min-w-0 flex-1 pt-1">
          <span className="font-medium">{outcomeLabel(closed.outcome, pause?.type)}</span>{' '}
          <span className="text-muted">
            {closed.by && `by ${closersOf(closed)}, `}
            <TimeAgo at={closed.at} />
          </span>
          {closed.comment && <p className="mt-1 whitespace-pre-wrap border-l-2 pl-2 text-muted">{closed.comment}</p>}
        </div>
        {onNext && (
          <Button variant="ghost" icon={ArrowDown} onClick={onNext}>
            Next <KeyHint shortcut="nextReview" />
          </Button>
        )}
      </div>
      {run && step && (
        <div className="flex flex-wrap items-center gap-x-5 gap-y-2 px-3 py-2.5 text-muted text-xs">
          <span className="flex items-center gap-2">
            The step <StatusBadge status={step.status} />
          </span>
          <span className="flex items-center gap-2">
            The run
            <span role="status" aria-label="Run status" className="flex">
              <StatusBadge status={run.state.status} />
            </span>
          </span>
          {(step.review || (step.status === 'failed' && !isApproval(step.definition))) && (
            <Link
              href={step.review ? reviewPath(step.review.id) : runPath(run.origin.id, stepId)}
              className={buttonClass('secondary', 'ml-auto text-ink')}
            >
              {step.review ? 'Open its new review' : 'Fix it on the run'}
            </Link>
          )}
        </div>
      )}
      {run && step && <TeachOffer runId={run.origin.id} step={step} hasKey className="px-3 py-2.5" />}
    </section>
  );
}
