import { useQuery } from '@tanstack/react-query';
import { Radio, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Button } from '@/components/ui/button';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Fact, Facts, Section } from '@/components/ui/section';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import { showOnly } from './address';
import { Data, ListRow, OutcomeBadge, RunLink, Split } from './parts';

const PREVIEW_LENGTH = 160;

const select = (event: string | undefined): void => setSearchParams({ event }, 'push');

export function EventList({ name }: { name: string | undefined }): ReactNode {
  const cursor = Number(useSearchParam('cursor')) || undefined;
  const selected = useSearchParam('event');
  const query = useQuery(api.events.list.queryOptions({ name, cursor }));
  const details = selected && {
    title: 'Event',
    body: <EventDetails id={selected} />,
    onClose: () => select(undefined),
  };
  return (
    <Split older={query.data?.next_cursor} details={details || undefined}>
      <Loaded query={query} what="the events">
        {({ items }) =>
          items.length === 0 ? (
            <NoEvents isFiltered={Boolean(name ?? cursor)} />
          ) : (
            <ul aria-label="Events">
              {items.map(({ event_id: id, name, agent_role, stage, actor, payload, timestamp }) => (
                <ListRow key={id} isSelected={id === selected} onSelect={() => select(id)}>
                  <Radio className="size-3.5 shrink-0 text-faint" />
                  <span className="@md:w-1/3 min-w-0 truncate font-medium @max-md:flex-1">{name}</span>
                  <span className="@max-2xl:hidden w-32 truncate text-muted text-xs">
                    {[agent_role, stage].filter(Boolean).join(' · ') || actor}
                  </span>
                  <span className="@max-md:hidden min-w-0 flex-1 truncate font-mono text-faint text-xs">
                    {payload !== null && JSON.stringify(payload).slice(0, PREVIEW_LENGTH)}
                  </span>
                  <span className="text-faint text-xs tabular-nums">
                    <TimeAgo at={timestamp} />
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

function NoEvents({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return isFiltered ? (
    <EmptyState icon={SearchX} title="No event matches" action={<Button onClick={() => showOnly({})}>Show all</Button>}>
      The filter takes an event's whole name.
    </EmptyState>
  ) : (
    <EmptyState icon={Radio} title="No events yet">
      An emit step, the API or you can add one. Events start routines, and wake the runs that wait for them.
    </EmptyState>
  );
}

function EventDetails({ id }: { id: string }): ReactNode {
  const query = useQuery(api.events.get.queryOptions({ id }, { staleTime: Number.POSITIVE_INFINITY }));
  const deliveries = useQuery(api.events.deliveries.queryOptions({ source: id, type: 'event' })).data?.items ?? [];
  const notFound = (
    <EmptyState icon={SearchX} title="There is no such event">
      Its address is wrong, or it was pruned.
    </EmptyState>
  );
  return (
    <Loaded query={query} what="the event" skeletonRows={3} notFound={notFound}>
      {(event) => (
        <>
          <Facts>
            <Fact name="Name">{event.name}</Fact>
            <Fact name="Id">
              <span className="font-mono text-xs">{event.event_id}</span>
            </Fact>
            <Fact name="Stored">
              <TimeAgo at={event.timestamp} /> by {event.run ? <RunLink id={event.run} /> : event.actor}
            </Fact>
            {event.agent_role && <Fact name="Agent role">{event.agent_role}</Fact>}
            {event.stage && <Fact name="Stage">{event.stage}</Fact>}
          </Facts>
          <Section title="Triggers">
            {deliveries.length === 0 && <p className="text-faint text-xs">No trigger has taken it up.</p>}
            <ul className="divide-y rounded-lg border empty:hidden">
              {deliveries.map(({ id, routine, outcome, run, reason }) => (
                <li key={id} className="px-3 py-2">
                  <div className="flex items-center gap-2">
                    <span className="min-w-0 flex-1 truncate font-medium">{routine}</span>
                    {run && <RunLink id={run} />}
                    <OutcomeBadge outcome={outcome} />
                  </div>
                  {reason && <p className="wrap-anywhere mt-0.5 text-faint text-xs">{reason}</p>}
                </li>
              ))}
            </ul>
          </Section>
          <Data title="Payload" value={event.payload} />
        </>
      )}
    </Loaded>
  );
}
