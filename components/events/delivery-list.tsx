import { useQuery } from '@tanstack/react-query';
import { SearchX, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { routinePath } from '@/components/routines/routine-path';
import { Button } from '@/components/ui/button';
import { formatNumber } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Fact, Facts } from '@/components/ui/section';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import type { Delivery, Outcome } from '@/lib/triggers/delivery';
import { eventPath, showOnly } from './address';
import { Data, ListRow, OUTCOME_WORDS, OutcomeBadge, RunLink, Split, TextLink } from './parts';

const select = (delivery: string | undefined): void => setSearchParams({ delivery }, 'push');
const causeOf = ({ type, subject }: Delivery): string => (subject ? `${type} · ${subject}` : type);

export function DeliveryList({ routine, outcome }: { routine?: string; outcome?: Outcome }): ReactNode {
  const cursor = useSearchParam('cursor');
  const selected = useSearchParam('delivery');
  const query = useQuery(api.events.deliveries.queryOptions({ routine, outcome, cursor }));
  const details = selected && {
    title: 'Delivery',
    body: <DeliveryDetails id={selected} />,
    onClose: () => select(undefined),
  };
  return (
    <Split older={query.data?.next_cursor} details={details || undefined}>
      <Loaded query={query} what="the deliveries">
        {({ items }) =>
          items.length === 0 ? (
            <NoDeliveries isFiltered={Boolean(routine ?? outcome ?? cursor)} />
          ) : (
            <ul aria-label="Deliveries">
              {items.map((delivery) => (
                <ListRow key={delivery.id} isSelected={delivery.id === selected} onSelect={() => select(delivery.id)}>
                  <span className="flex w-22 shrink-0">
                    <OutcomeBadge outcome={delivery.outcome} />
                  </span>
                  <span className="@md:w-36 min-w-0 truncate font-medium @max-md:flex-1">{delivery.routine}</span>
                  <span className="@max-md:hidden @3xl:w-48 min-w-0 truncate text-muted text-xs @max-3xl:flex-1">
                    {causeOf(delivery)}
                  </span>
                  <span className="@max-3xl:hidden min-w-0 flex-1 truncate text-faint text-xs">{delivery.reason}</span>
                  <span className="text-faint text-xs">
                    {delivery.count > 1 && `${formatNumber(delivery.count)} times, last `}
                    <TimeAgo at={delivery.timestamp} />
                  </span>
                </ListRow>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Split>
  );
}

function NoDeliveries({ isFiltered }: { isFiltered: boolean }): ReactNode {
  const all = <Button onClick={() => showOnly({ view: 'deliveries' })}>Show all</Button>;
  return isFiltered ? (
    <EmptyState icon={SearchX} title="No delivery matches" action={all}>
      If a sender says that it delivered, check the routine's name in its address.
    </EmptyState>
  ) : (
    <EmptyState icon={Webhook} title="No deliveries yet">
      Each webhook, event or run's end that reaches a routine's triggers appears here, with what became of it.
    </EmptyState>
  );
}

function DeliveryDetails({ id }: { id: string }): ReactNode {
  const query = useQuery(api.events.delivery.queryOptions({ id }));
  return (
    <Loaded query={query} what="the delivery" skeletonRows={3}>
      {({ data, ...delivery }) => {
        const { label, tone } = OUTCOME_WORDS[delivery.outcome];
        return (
          <>
            {delivery.reason && (
              <Notice tone={tone === 'bad' || tone === 'warn' ? tone : 'neutral'} title={label}>
                {delivery.reason}
              </Notice>
            )}
            <Facts>
              <Fact name="Routine">
                <TextLink href={routinePath(delivery.routine)}>{delivery.routine}</TextLink>
              </Fact>
              <Fact name="Cause">{causeOf(delivery)}</Fact>
              <Source {...delivery} />
              <Fact name="Received">
                <TimeAgo at={delivery.timestamp} />
              </Fact>
              {delivery.run && (
                <Fact name="Run">
                  <RunLink id={delivery.run} />
                </Fact>
              )}
            </Facts>
            {data?.body !== undefined && <Data title="Body" value={data.body} />}
            {data?.headers !== undefined && <Data title="Headers" value={data.headers} />}
          </>
        );
      }}
    </Loaded>
  );
}

function Source({ type, source_id: id }: Delivery): ReactNode {
  if (!id) return null;
  const text = <span className="font-mono text-xs">{id}</span>;
  if (type === 'webhook') return <Fact name="Sender's id">{text}</Fact>;
  return (
    <Fact name={type === 'event' ? 'Event' : 'Ended run'}>
      <TextLink href={type === 'event' ? eventPath(id) : `/runs/${id}`}>{text}</TextLink>
    </Fact>
  );
}
