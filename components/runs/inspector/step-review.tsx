import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { ApprovalDetails } from '@/components/reviews/approval-details';
import { Decisions } from '@/components/reviews/decide/decisions';
import { Expiry } from '@/components/reviews/expiry';
import { PauseDetails } from '@/components/reviews/pause-details';
import { SafeToRepeat } from '@/components/reviews/safe-to-repeat';
import { Votes } from '@/components/reviews/votes';
import { KINDS, outcomeLabel, reviewPath } from '@/components/reviews/words';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import { TONE_TEXT } from '@/components/ui/tone';
import { isBeyondAllowed } from '@/lib/heal/record';
import { isApproval } from '@/lib/review/approval';
import type { Review } from '@/lib/run/events';
import { answersOf, type StepState } from '@/lib/run/state';
import { select } from '../selection';
import type { Run } from '../use-run';

/** Whether a person can decide how the step goes on. A gate that is shut can only be asked again, by a resume. */
export function isDecidable({ status, review, definition }: StepState): boolean {
  return review !== undefined || (!isApproval(definition) && (status === 'failed' || status === 'needs_review'));
}

export function StepReview({ run, step }: { run: Run; step: StepState }): ReactNode {
  const { id } = step.definition;
  const query = useQuery(api.reviews.get.queryOptions({ run: run.origin.id, step: id }, { gcTime: 0 }));
  return (
    <section aria-label="Review" className="space-y-3 rounded-lg border bg-raised p-3 shadow-xs">
      {step.review && <ReviewHeading review={step.review} />}
      <Loaded query={query} what="the choices" skeletonRows={1}>
        {(detail) => (
          <>
            {detail.case?.pause && <PauseDetails pause={detail.case.pause} />}
            {detail.case?.approval && <ApprovalDetails runId={run.origin.id} details={detail.case.approval.details} />}
            {detail.tally && <Votes tally={detail.tally} runId={run.origin.id} />}
            {/* The step stays selected once it is no longer the run's trouble, so that its outcome is seen. */}
            <Decisions detail={detail} hasKeys={false} onAsk={() => select(id)} />
            {detail.case?.diagnosis?.outcome === 'propose' && !isBeyondAllowed(detail.case.diagnosis) && (
              <SafeToRepeat routine={run.origin.routine} step={id} />
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

function ReviewHeading({ review: { id, kind, title, expiresAt } }: { review: Review }): ReactNode {
  const { icon: Icon, tone } = KINDS[kind];
  return (
    <div className="flex gap-2">
      <Icon className={cn('mt-0.75 size-3.5 shrink-0', TONE_TEXT[tone])} />
      <div className="min-w-0">
        <h3 className="wrap-anywhere font-medium">{title}</h3>
        <div className="flex flex-wrap gap-x-3 text-xs">
          <Link href={reviewPath(id)} className="text-accent hover:underline">
            Open the review
          </Link>
          {expiresAt !== undefined && <Expiry at={expiresAt} />}
        </div>
      </div>
    </div>
  );
}

export function Rulings({ step }: { step: StepState }): ReactNode {
  const rulings = [...step.rulings.map((ruling) => ({ ...ruling, pause: undefined })), ...answersOf(step)].sort(
    (a, b) => a.at - b.at,
  );
  if (rulings.length === 0) return null;
  return (
    <Section title="Decisions">
      <ol className="divide-y rounded-lg border text-xs">
        {rulings.map(({ action, by, at, comment, review, pause }, index) => (
          <li key={index} className="wrap-anywhere space-y-1 px-3 py-2">
            <div className="flex gap-3">
              <p className="flex-1 text-muted">
                <span className="font-medium text-ink">{outcomeLabel(action, pause)}</span> by {by}, <TimeAgo at={at} />
              </p>
              {review && (
                <Link href={`${reviewPath(review)}&status=closed`} className="shrink-0 text-accent hover:underline">
                  Review
                </Link>
              )}
            </div>
            {comment && <p className="whitespace-pre-wrap border-l-2 pl-2 text-muted">{comment}</p>}
          </li>
        ))}
      </ol>
    </Section>
  );
}
