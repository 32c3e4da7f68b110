import { useQueries, useQuery } from '@tanstack/react-query';
import { CircleCheck, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Card, CardNote, CardRow, CardRows } from '@/components/healing/card';
import { sectionsOf } from '@/components/reviews/sections';
import { headlineOf, KINDS, reviewPath } from '@/components/reviews/words';
import { RunTable } from '@/components/runs/run-table';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatNumber } from '@/components/ui/format';
import { TimeAgo } from '@/components/ui/time';
import { TONE_TEXT } from '@/components/ui/tone';
import type { ReviewSummary } from '@/lib/review/review';
import type { RunStatus } from '@/lib/run/status';

const CARD_ROWS = 5;
/** Like failures share a row, so that one outage does not hide everything else. */
const REVIEWS_READ = 100;

export function ReviewsCard(): ReactNode {
  const count = useQuery(api.reviews.count.queryOptions()).data;
  const query = useQuery(api.reviews.list.queryOptions({ mine: true, limit: REVIEWS_READ }));
  return (
    <Card
      title="Needs a person"
      link={count ? { href: '/reviews', label: `See all ${formatNumber(count)}` } : undefined}
    >
      <Loaded query={query} what="the reviews" skeletonRows={2}>
        {({ items, groups }) =>
          items.length > 0 ? (
            <CardRows>
              <ul>
                {sectionsOf(items, groups, new Set(), undefined)
                  .slice(0, CARD_ROWS)
                  .map(
                    ({ key, group, items: [newest] }) =>
                      newest && <ReviewRow key={key} review={newest} alike={group?.count} />,
                  )}
              </ul>
            </CardRows>
          ) : (
            <CardNote>
              <CircleCheck className="size-4" strokeWidth={1.75} />
              Nothing waits for you.
            </CardNote>
          )
        }
      </Loaded>
    </Card>
  );
}

function ReviewRow({ review, alike }: { review: ReviewSummary; alike: number | undefined }): ReactNode {
  const { label, icon: Icon, tone } = KINDS[review.kind];
  return (
    <CardRow
      href={reviewPath(review.id)}
      icon={<Icon role="img" aria-label={label} className={cn('size-3.5 shrink-0', TONE_TEXT[tone])} />}
      name={review.routine}
      detail={headlineOf(review)}
    >
      {alike && (
        <Badge tone="neutral" className="tabular-nums">
          {formatNumber(alike)} alike
        </Badge>
      )}
      <span className="text-faint text-xs tabular-nums">
        <TimeAgo at={review.created_at} />
      </span>
    </CardRow>
  );
}

export function StatusCard(props: {
  title: string;
  statuses: RunStatus[];
  icon: LucideIcon;
  empty: string;
}): ReactNode {
  const query = useQueries({
    queries: props.statuses.map((status) => api.runs.list.queryOptions({ status, limit: CARD_ROWS })),
    combine: (results) => {
      // A run that is changing its status can be in two answers.
      const runs = new Map(results.flatMap(({ data }) => data?.items ?? []).map((run) => [run.id, run]));
      return {
        data: results.every(({ data }) => data) ? [...runs.values()].slice(0, CARD_ROWS) : undefined,
        error: results.find(({ error }) => error)?.error ?? null,
        refetch: () => results.map((result) => result.refetch()),
      };
    },
  });
  const first = query.data?.[0];
  return (
    <Card title={props.title} link={first && { href: `/runs?status=${first.status}`, label: 'See all' }}>
      <Loaded query={query} what="these runs" skeletonRows={2}>
        {(runs) =>
          first ? (
            <CardRows>
              <RunTable label={props.title} runs={runs} />
            </CardRows>
          ) : (
            <CardNote>
              <props.icon className="size-4" strokeWidth={1.75} />
              {props.empty}
            </CardNote>
          )
        }
      </Loaded>
    </Card>
  );
}
