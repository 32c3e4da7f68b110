import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, codeOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Section } from '@/components/ui/section';
import type { Tone } from '@/components/ui/tone';
import { explainTick, type TickOutcome, type TickReport } from '@/lib/schedule/tick';
import { formatInZone } from '@/lib/schedule/times';
import { localTimeZone } from '@/lib/time-zone';

const OUTCOMES: Record<TickOutcome, { label: string; tone: Tone }> = {
  starting: { label: 'Starting', tone: 'accent' },
  ran: { label: 'Ran', tone: 'good' },
  skipped: { label: 'Skipped', tone: 'neutral' },
  missed: { label: 'Missed', tone: 'warn' },
};

export function Ticks({ routine }: { routine: string }): ReactNode {
  const query = useInfiniteQuery(
    api.schedules.ticks.infiniteQueryOptions(
      { routine, limit: 20 },
      { getNextPageParam: (page) => page.next_cursor ?? undefined },
    ),
  );
  if (codeOf(query.error) === 'NOT_FOUND') return null;
  return (
    <Section title="Ticks" aside={<span className="text-2xs text-faint">In your time</span>}>
      <Loaded query={query} what="the ticks" skeletonRows={2}>
        {({ pages }) =>
          pages[0]?.items.length ? (
            <ul className="divide-y rounded-lg border">
              {pages.flatMap(({ items }) => items.map((tick) => <TickRow key={tick.at} tick={tick} />))}
            </ul>
          ) : (
            <p className="text-faint">
              None yet. Each tick is listed here, with its run or the reason that it had none.
            </p>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <Button className="mt-2" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show earlier ticks
        </Button>
      )}
    </Section>
  );
}

function TickRow({ tick }: { tick: TickReport }): ReactNode {
  const { at, until, outcome, detail, run_id, run_status } = tick;
  const time = (iso: string) => <time dateTime={iso}>{formatInZone(Date.parse(iso), localTimeZone())}</time>;
  const note = detail ?? explainTick(tick);
  return (
    <li className="flex items-start gap-3 px-3 py-2 text-xs leading-5">
      <Badge tone={OUTCOMES[outcome].tone} className="w-16 justify-center">
        {OUTCOMES[outcome].label}
      </Badge>
      <div className="min-w-0 flex-1">
        <div className="tabular-nums">
          {until ? (
            <>
              Every tick from {time(at)} to {time(until)}
            </>
          ) : (
            time(at)
          )}
        </div>
        {note && <p className="wrap-anywhere whitespace-pre-wrap text-faint">{note}</p>}
      </div>
      {run_id && run_status && (
        <Link href={`/runs/${run_id}`} className="flex shrink-0 items-center gap-1.5 text-accent hover:underline">
          <StatusIcon status={run_status} />
          {outcome === 'ran' ? STATUSES[run_status].label : 'That run'}
        </Link>
      )}
    </li>
  );
}
