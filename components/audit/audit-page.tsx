'use client';

import { useQuery } from '@tanstack/react-query';
import { Lock, ScrollText } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api, client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useMe } from '@/components/api/use-can';
import { ExportLinks } from '@/components/healing/export-links';
import { useActorNames } from '@/components/runs/run-filters';
import { Panel } from '@/components/settings/panel';
import { FilterGrid, FilterInput, FilterSearch, FilterSelect } from '@/components/ui/filter-fields';
import { SearchFurther } from '@/components/ui/search-further';
import { setSearchParams } from '@/components/ui/search-params';
import { EmptyState, Skeleton } from '@/components/ui/states';
import { Switch } from '@/components/ui/switch';
import { WAYS } from '@/lib/audit/entry';
import { WORDINGS } from '@/lib/audit/wordings';
import { localTimeZone } from '@/lib/time-zone';
import { EntryList } from './entry-list';

/** Each action, after the word that stands for all of its kind. */
const ACTIONS = Object.keys(WORDINGS)
  .sort()
  .flatMap((action) => [action.replace(/\..*/, ''), action]);

export function AuditPage(): ReactNode {
  const me = useMe();
  if (!me) return <Skeleton />;
  if (me.role === 'admin') return <AuditLog />;
  return (
    <EmptyState icon={Lock} title="The audit log is for admins">
      Your role is “{me.role}”.
    </EmptyState>
  );
}

function AuditLog(): ReactNode {
  const params = useSearchParams();
  const given = (name: string): string | undefined => params.get(name)?.trim() || undefined;
  const narrowing = {
    ...Object.fromEntries(['person', 'action', 'subject', 'text', 'from', 'to'].map((name) => [name, given(name)])),
    via: WAYS.find((known) => known === given('via')),
    starts: given('starts') === 'hidden' ? ('hidden' as const) : undefined,
  };
  const filter = { ...narrowing, time_zone: localTimeZone() };
  const cursor = given('cursor');
  const query = useQuery(api.audit.list.queryOptions({ ...filter, cursor }, { refetchInterval: 5_000 }));

  return (
    <Panel title="Audit log" note="Who did what, when, and by which way. Entries are only ever added.">
      <div className="flex flex-wrap items-center gap-2 px-4 pt-3 text-xs">
        <FilterSearch name="text" label="Search the log" />
        <div className="mr-auto flex items-center gap-2">
          <Switch
            id="run-starts"
            isOn={!filter.starts}
            onChange={(isOn) => setSearchParams({ starts: isOn ? undefined : 'hidden', cursor: undefined }, 'push')}
          />
          <label htmlFor="run-starts" className="text-muted">
            Starts of runs
          </label>
        </div>
        <div className="flex gap-2">
          <ExportLinks path="/api/v1/audit/export" filter={filter} what="entries" />
        </div>
      </div>
      <FilterGrid className="border-b px-4 pt-2 pb-3">
        <FilterSelect name="person" label="Who" options={useActorNames()} />
        <FilterSelect name="action" label="Action" options={ACTIONS} />
        <FilterInput name="subject" label="Routine or subject" />
        <FilterSelect name="via" label="By way of" options={WAYS} />
        <FilterInput name="from" label="From" type="date" />
        <FilterInput name="to" label="To" type="date" />
      </FilterGrid>
      <Loaded query={query} what="the audit log">
        {(first) => (
          <SearchFurther
            key={params.toString()}
            first={first}
            read={(cursor) => client.audit.list.query({ ...filter, cursor })}
          >
            {({ items, searched_to }) =>
              items.length > 0 ? (
                <EntryList entries={items} />
              ) : Object.values(narrowing).some(Boolean) ? (
                <EmptyState icon={ScrollText} title={searched_to ? 'No recent entry matches' : 'No entry matches'}>
                  {searched_to ? 'Older entries have not been searched yet.' : 'Try fewer filters.'}
                </EmptyState>
              ) : (
                <EmptyState icon={ScrollText} title="Nothing has happened yet">
                  Runs that people start, saves, decisions and changes of settings appear here.
                </EmptyState>
              )
            }
          </SearchFurther>
        )}
      </Loaded>
    </Panel>
  );
}
