'use client';

import { useQuery } from '@tanstack/react-query';
import { Activity, ListFilter, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { inViewerZone, NO_FILTER, useFilterParams } from '@/components/healing/address';
import { Chip, FilterChips } from '@/components/healing/filter-chips';
import { PERIOD_NAMES } from '@/components/healing/words';
import { PageHeader } from '@/components/shell/page-header';
import { STATUSES } from '@/components/status/status';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { FilterSearch } from '@/components/ui/filter-fields';
import { Link } from '@/components/ui/link';
import { PaneBar } from '@/components/ui/pane-bar';
import { useRowKeys } from '@/components/ui/row-keys';
import { SearchFurther } from '@/components/ui/search-further';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { Switch } from '@/components/ui/switch';
import { DEFAULT_PERIOD, type FilterParams, PERIODS, RUN_SETS, type RunSet } from '@/lib/analytics/filter';
import { RUN_STATUSES } from '@/lib/run/status';
import { RoutineFilter } from './routine-filter';
import { FIELD_NAMES, RunFilters, useRunSearch } from './run-filters';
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
  useRowKeys();
  const statusParam = useSearchParam('status');
  const status = RUN_STATUSES.find((known) => known === statusParam);
  const { routine, ...filter } = useFilterParams();
  const setParam = useSearchParam('with');
  const { from, to, error_type, ...ofFailures } = filter;
  const set =
    RUN_SETS.find((known) => known === setParam) ?? (Object.keys(ofFailures).length > 0 ? 'failure' : undefined);
  const behind = set && { set, filter: inViewerZone(filter) };
  const cursor = useSearchParam('cursor');
  const parent = useSearchParam('parent');
  const children = useSearchParam('children') === 'true';
  const search = useRunSearch();
  const wanted = { status, routine, parent, children, ...(behind ? { behind } : search) };
  const query = useQuery(api.runs.list.queryOptions({ ...wanted, cursor, limit: PAGE_SIZE }));
  const fieldsSet = FIELD_NAMES.filter((name) => search[name]).length;
  const [showsFields, setShowsFields] = useState(fieldsSet > 0);
  const isFiltered = Boolean(status ?? routine ?? set ?? parent ?? cursor ?? search.text ?? fieldsSet);
  const actions = (
    <>
      {!set && <FilterSearch name="text" label="Search runs" />}
      <RoutineFilter routine={routine} onChange={(routine) => show({ routine })} />
      {!set && (
        <Button icon={ListFilter} aria-expanded={showsFields} onClick={() => setShowsFields(!showsFields)}>
          <span className="max-sm:sr-only">Filters</span>
          {fieldsSet > 0 && <span className="text-accent tabular-nums"> {fieldsSet}</span>}
        </Button>
      )}
    </>
  );

  return (
    <>
      <PageHeader title="Runs" actions={actions} />
      <PaneBar className="h-auto min-h-10 flex-wrap py-0.75 pl-2">
        <Segmented
          label="Status"
          value={status ?? ''}
          options={STATUS_OPTIONS}
          onChange={(value) => show({ status: value || undefined })}
        />
        <div
          className={cn(
            'flex items-center gap-2 px-2 text-muted empty:hidden max-sm:pb-1 sm:ml-auto',
            !(parent || children || showsFields) && 'max-sm:hidden',
          )}
        >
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
      {!set && showsFields && <RunFilters />}
      <Loaded query={query} what="the runs">
        {(first) => (
          <SearchFurther
            key={JSON.stringify([wanted, cursor])}
            first={first}
            read={(cursor) => client.runs.list.query({ ...wanted, cursor, limit: PAGE_SIZE })}
          >
            {({ items, searched_to }) => (
              <div className="flex flex-1 flex-col overflow-auto">
                {items.length > 0 ? (
                  <RunTable label="Runs" runs={items} showHeadings />
                ) : (
                  <NoRuns filtered={isFiltered} isCutShort={searched_to !== undefined} />
                )}
              </div>
            )}
          </SearchFurther>
        )}
      </Loaded>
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

function NoRuns({ filtered, isCutShort }: { filtered: boolean; isCutShort: boolean }): ReactNode {
  if (filtered || isCutShort) {
    const clear = <Button onClick={() => history.pushState(null, '', location.pathname)}>Clear the filters</Button>;
    return (
      <EmptyState icon={SearchX} title={isCutShort ? 'No recent run matches' : 'No run matches'} action={clear}>
        {isCutShort
          ? 'Older runs have not been searched yet.'
          : 'Runs that match these filters appear here as they happen.'}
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
