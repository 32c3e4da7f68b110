'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { HeartPulse, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { RunTable } from '@/components/runs/run-table';
import { PageHeader } from '@/components/shell/page-header';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { DEFAULT_PERIOD, type FilterParams, PERIODS } from '@/lib/analytics/filter';
import { inViewerZone, NO_FILTER, narrow, runsPath, useFilterParams } from './address';
import { Breakdowns } from './breakdowns';
import { CARD_GRID, Card, CardNote, CardRows, CardsSkeleton } from './card';
import { ExportLinks } from './export-links';
import { FilterChips } from './filter-chips';
import { Trends } from './trends';
import { PERIOD_NAMES } from './words';

const PERIOD_OPTIONS = PERIODS.map((value) => ({ value, label: PERIOD_NAMES[value] }));
const LATEST_RUNS = 8;

export function HealingPage(): ReactNode {
  const filter = useFilterParams();
  const { period = DEFAULT_PERIOD, ...narrowing } = filter;
  const isNarrowed = Object.keys(narrowing).length > 0;
  const query = useQuery(api.healing.report.queryOptions(inViewerZone(filter), { placeholderData: keepPreviousData }));
  return (
    <>
      <PageHeader
        title="Healing"
        actions={
          query.data?.totals.failures ? (
            <ExportLinks path="/api/v1/heals/export" filter={inViewerZone(filter)} what="failures" />
          ) : null
        }
      />
      <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-2 py-1.5">
        <Segmented
          label="Period"
          value={filter.from || filter.to ? '' : period}
          options={PERIOD_OPTIONS}
          onChange={(value) => narrow({ period: value, from: undefined, to: undefined })}
        />
        <FilterChips filter={filter} />
        {isNarrowed && (
          <Button variant="ghost" onClick={() => narrow({ ...NO_FILTER, period: filter.period })}>
            Clear
          </Button>
        )}
      </div>
      <div aria-busy={query.isPlaceholderData} className="relative flex flex-1 flex-col overflow-auto">
        <Loaded query={query} what="the figures" skeleton={<CardsSkeleton />}>
          {(report) =>
            report.week.some(Boolean) || report.totals.runs_healed > 0 ? (
              <div className={cn(CARD_GRID, 'transition-opacity', query.isPlaceholderData && 'opacity-60 delay-150')}>
                <Trends report={report} filter={filter} />
                <Breakdowns report={report} filter={filter} />
                <LatestRuns filter={filter} />
              </div>
            ) : (
              <NoFailures runs={report.totals.runs} isNarrowed={isNarrowed} />
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function LatestRuns({ filter }: { filter: FilterParams }): ReactNode {
  const behind = { set: 'failure' as const, filter: inViewerZone(filter) };
  const query = useQuery(
    api.runs.list.queryOptions({ behind, limit: LATEST_RUNS }, { placeholderData: keepPreviousData }),
  );
  return (
    <Card
      title="Latest runs"
      definition="Runs with a failure that matches the filters."
      link={{ href: runsPath('failure', filter), label: 'See all' }}
      className="col-span-full"
    >
      <Loaded query={query} what="the runs" skeletonRows={3}>
        {({ items }) =>
          items.length > 0 ? (
            <CardRows>
              <RunTable label="Latest runs" runs={items} />
            </CardRows>
          ) : (
            <CardNote>No run matches.</CardNote>
          )
        }
      </Loaded>
    </Card>
  );
}

function NoFailures({ runs, isNarrowed }: { runs: number; isNarrowed: boolean }): ReactNode {
  if (isNarrowed) {
    const clear = <Button onClick={() => narrow(NO_FILTER)}>Clear the filters</Button>;
    return (
      <EmptyState icon={SearchX} title="No failure matches" action={clear}>
        Remove a filter, or choose a longer period.
      </EmptyState>
    );
  }
  const pick = (
    <Link href="/routines" className={buttonClass(runs > 0 ? 'secondary' : 'primary')}>
      Pick a routine
    </Link>
  );
  return (
    <EmptyState icon={HeartPulse} title="Nothing needed healing" action={pick}>
      {runs > 0
        ? `No failure was diagnosed in the ${formatCount(runs, 'run')} of this period.`
        : 'Nothing ran in this period.'}{' '}
      When a step fails, this page shows why, what healed it and what that cost.
    </EmptyState>
  );
}
