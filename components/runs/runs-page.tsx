'use client';

import { useQuery } from '@tanstack/react-query';
import { Activity, ChevronRight, ChevronsLeft, SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { inViewerZone, NO_FILTER, useFilterParams } from '@/components/healing/address';
import { Chip, FilterChips } from '@/components/healing/filter-chips';
import { PERIOD_NAMES } from '@/components/healing/words';
import { PageHeader } from '@/components/shell/page-header';
import { STATUSES } from '@/components/status/status';
import { Button, buttonClass } from '@/components/ui/button';
import { Select } from '@/components/ui/fields';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { Switch } from '@/components/ui/switch';
import { DEFAULT_PERIOD, type FilterParams, PERIODS, RUN_SETS, type RunSet } from '@/lib/analytics/filter';
import { RUN_STATUSES } from '@/lib/run/status';
import { RunTable } from './run-table';

const PAGE_SIZE = 50;

const STATUS_OPTIONS = [
  { value: '', label: 'All' },
  ...RUN_STATUSES.map((value) => ({ value, label: STATUSES[value].label })),
];

const SET_NAMES: Record<RunSet, string> = {
  failure: 'With a failure',
  started: 'Started',
  healed: 'With a heal',
  saved: 'Saved by a heal',
};

function show(
  changes: FilterParams & { status?: string; with?: string; parent?: string; children?: string; cursor?: string },
): void {
  setSearchParams({ cursor: undefined, ...changes }, 'push');
}

export function RunsPage(): ReactNode {
  const statusParam = useSearchParam('status');
  const status = RUN_STATUSES.find((known) => known === statusParam);
  const { routine, ...filter } = useFilterParams();
  const setParam = useSearchParam('with');
  const set = RUN_SETS.find((known) => known === setParam) ?? (Object.keys(filter).length > 0 ? 'failure' : undefined);
  const behind = set && { set, filter: inViewerZone(filter) };
  const cursor = useSearchParam('cursor');
  const parent = useSearchParam('parent');
  const children = useSearchParam('children') === 'true';
  const query = useQuery(
    api.runs.list.queryOptions({ status, routine, behind, parent, children, cursor, limit: PAGE_SIZE }),
  );
  const older = query.data?.next_cursor ?? undefined;

  return (
    <>
      <PageHeader title="Runs" actions={<RoutineFilter routine={routine} />} />
      <PaneBar className="pl-2">
        <Segmented
          label="Status"
          value={status ?? ''}
          options={STATUS_OPTIONS}
          onChange={(value) => show({ status: value || undefined })}
        />
        <div className="ml-auto flex shrink-0 items-center gap-2 pr-2 text-muted">
          {parent ? (
            <Chip label="Children of" value={parent} onRemove={() => show({ parent: undefined })} />
          ) : (
            !routine &&
            !set && (
              <>
                <label htmlFor="child-runs">Child runs</label>
                <Switch
                  id="child-runs"
                  isOn={children}
                  onChange={(isOn) => show({ children: isOn ? 'true' : undefined })}
                />
              </>
            )
          )}
        </div>
      </PaneBar>
      {set && <FigureFilters set={set} filter={filter} routine={routine} />}
      <div key={cursor} className="flex flex-1 flex-col overflow-auto">
        <Loaded query={query} what="the runs">
          {({ items }) =>
            items.length > 0 ? (
              <RunTable label="Runs" runs={items} showHeadings />
            ) : (
              <NoRuns filtered={Boolean(status ?? routine ?? set ?? parent ?? cursor)} />
            )
          }
        </Loaded>
      </div>
      {(cursor ?? older) && (
        <nav aria-label="Pages" className="flex justify-end gap-2 border-t px-4 py-2">
          <Button icon={ChevronsLeft} disabled={!cursor} onClick={() => show({})}>
            Newest
          </Button>
          <Button disabled={!older} onClick={() => show({ cursor: older })}>
            Older <ChevronRight className="size-3.5" />
          </Button>
        </nav>
      )}
    </>
  );
}

/** What a figure of the healing page narrowed the list to. */
function FigureFilters({ set, filter, routine }: { set: RunSet; filter: FilterParams; routine?: string }): ReactNode {
  const period = PERIODS.find((known) => known === filter.period) ?? DEFAULT_PERIOD;
  const value = SET_NAMES[set] + (filter.from || filter.to ? '' : ` in the last ${PERIOD_NAMES[period]}`);
  return (
    <div className="flex shrink-0 flex-wrap gap-1.5 border-b px-2 py-1.5">
      <Chip label="Runs" value={value} onRemove={() => show({ ...NO_FILTER, with: undefined, routine })} />
      <FilterChips filter={filter} />
    </div>
  );
}

function RoutineFilter({ routine }: { routine: string | undefined }): ReactNode {
  const listed = useQuery(api.routines.list.queryOptions()).data?.routines ?? [];
  // Runs outlive their routine's file.
  const names = new Set([...listed.map(({ name }) => name), ...(routine ? [routine] : [])]);
  return (
    <Select
      aria-label="Routine"
      className="h-7 w-48 text-xs"
      value={routine ?? ''}
      onChange={(event) => show({ routine: event.target.value || undefined })}
    >
      <option value="">All routines</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

function NoRuns({ filtered }: { filtered: boolean }): ReactNode {
  if (filtered) {
    const clear = (
      <Button onClick={() => show({ ...NO_FILTER, status: undefined, with: undefined, parent: undefined })}>
        Clear the filters
      </Button>
    );
    return (
      <EmptyState icon={SearchX} title="No run matches" action={clear}>
        Runs that match these filters appear here as they happen.
      </EmptyState>
    );
  }
  const pick = (
    <Link href="/routines" className={buttonClass('primary')}>
      Pick a routine
    </Link>
  );
  return (
    <EmptyState icon={Activity} title="No runs yet" action={pick}>
      Every run appears here, whether it starts from this page, a terminal or the API.
    </EmptyState>
  );
}
