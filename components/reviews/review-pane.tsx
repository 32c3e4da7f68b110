import { useQuery } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Comments } from '@/components/comments/comments';
import { routinePath } from '@/components/routines/routine-path';
import { runPath } from '@/components/runs/run-path';
import { useRun } from '@/components/runs/use-run';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { NotFound, Skeleton } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import type { ReviewDetail, ReviewSummary } from '@/lib/review/review';
import { Answer } from './answer';
import { ApprovalDetails } from './approval-details';
import { Assignment } from './assignment';
import { CaseReport } from './case-report';
import { ActiveKey } from './decide/action-button';
import { Decisions } from './decide/decisions';
import { Expiry } from './expiry';
import { Outcome } from './outcome';
import { PauseDetails } from './pause-details';
import { usePeople } from './use-people';
import { Votes } from './votes';
import { headlineOf, KINDS } from './words';

const SuggestionDetails = dynamic(
  () => import('@/components/healing/suggestion').then((module) => module.SuggestionDetails),
  { ssr: false },
);

const RequestDetails = dynamic(
  () => import('@/components/publishing/request-details').then((module) => module.RequestDetails),
  { ssr: false, loading: () => <Skeleton rows={6} /> },
);

interface ReviewPaneProps {
  id: string;
  /** Off while the keys act on a selection. */
  hasKeys: boolean;
  /** Absent when there is no other review. */
  onNext: (() => void) | undefined;
}

export function ReviewPane(props: ReviewPaneProps): ReactNode {
  const query = useQuery(api.reviews.get.queryOptions({ id: props.id }));
  const notFound = (
    <NotFound title="There is no such review" href="/reviews" label="See the open reviews">
      This project has no review with the id {props.id}.
    </NotFound>
  );
  return (
    <article aria-label="Review" className="relative flex min-w-0 flex-1 flex-col overflow-auto">
      <Loaded query={query} what="the review" notFound={notFound}>
        {(detail) => detail.review && <Review {...props} detail={detail} review={detail.review} />}
      </Loaded>
    </article>
  );
}

function Review(props: ReviewPaneProps & { detail: ReviewDetail; review: ReviewSummary }): ReactNode {
  const { detail, review } = props;
  const { case: stepCase, suggestion, tally } = detail;
  const { isTeam } = usePeople();
  const run = useRun(review.run ?? undefined).data;
  const [isRequestShown, setRequestShown] = useState(false);
  const unread =
    review.kind === 'publish' && !isRequestShown ? 'The changes have not loaded yet. Read them first.' : undefined;
  return (
    <>
      <header className="top-0 z-10 border-b bg-surface lg:sticky">
        <div className="mx-auto flex max-w-3xl flex-col gap-3 px-4 py-4 md:px-6">
          <Heading review={review} />
          <div className="flex flex-wrap items-center justify-between gap-2 empty:hidden">
            <Decisions detail={detail} hasKeys={props.hasKeys} unread={unread} />
            {isTeam && !review.closed && <Assignment review={review} tally={tally} />}
          </div>
        </div>
      </header>
      <div className="mx-auto w-full max-w-3xl space-y-5 px-4 py-5 md:px-6">
        {review.closed && (
          <Outcome
            closed={review.closed}
            pause={stepCase?.pause}
            run={run}
            stepId={review.step}
            onNext={props.onNext}
          />
        )}
        {review.closed && run && <Answer run={run} review={review} />}
        {tally && <Votes tally={tally} runId={review.run} />}
        {review.kind === 'publish' && <RequestDetails id={review.id} onShown={setRequestShown} />}
        {suggestion && <SuggestionDetails suggestion={suggestion} />}
        {stepCase?.pause ? (
          <PauseDetails pause={stepCase.pause} />
        ) : stepCase?.approval ? (
          <ApprovalDetails runId={stepCase.run} details={stepCase.approval.details} />
        ) : (
          stepCase && (
            <CaseReport stepCase={stepCase} step={run?.state.steps.get(review.step)} isOpen={!review.closed} />
          )
        )}
        {isTeam && <Comments subject={{ kind: 'review', id: review.id }} />}
      </div>
    </>
  );
}

function Heading({ review }: { review: ReviewSummary }): ReactNode {
  const { icon: Icon, label, tone } = KINDS[review.kind];
  const headline = headlineOf(review);
  const router = useRouter();
  const stepHref = review.run && runPath(review.run, review.step);
  return (
    <div className="space-y-1.5">
      <h2 className="wrap-anywhere line-clamp-4 font-semibold text-base">{headline}</h2>
      {headline !== review.title && !review.closed && (
        <p className="wrap-anywhere line-clamp-2 pb-1 text-muted">{review.title}</p>
      )}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
        <Badge tone={review.closed ? 'neutral' : tone}>
          <Icon className="size-3" />
          {label}
        </Badge>
        <Link
          href={routinePath(review.routine) + (review.step && `?step=${encodeURIComponent(review.step)}`)}
          className="wrap-anywhere hover:text-ink hover:underline"
        >
          {review.step ? `${review.routine} › ${review.step}` : review.routine}
        </Link>
        <TimeAgo at={review.created_at} />
        {review.expires_at && !review.closed && <Expiry at={review.expires_at} />}
        {stepHref && (
          <Link href={stepHref} className="flex items-center gap-1.5 text-accent hover:underline md:ml-auto">
            View the run <ActiveKey shortcut="viewRun" onPress={() => router.push(stepHref)} />
          </Link>
        )}
      </div>
    </div>
  );
}
