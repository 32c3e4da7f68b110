'use client';

import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { PageHeader } from '@/components/shell/page-header';
import { Button } from '@/components/ui/button';
import { SearchField } from '@/components/ui/fields';
import { hasWords } from '@/components/ui/has-words';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { LIBRARY_GROUPS } from '@/lib/library';
import { type Entry, EntryCard } from './entry-card';
import { EntryDialog } from './entry-dialog';

const FILTERS = [{ value: '', label: 'All' }, ...LIBRARY_GROUPS.map((value) => ({ value, label: value }))];

export function GalleryPage(): ReactNode {
  const query = useQuery(api.library.list.queryOptions(undefined, { staleTime: Infinity }));
  const text = useSearchParam('q') ?? '';
  const asked = useSearchParam('group');
  const group = LIBRARY_GROUPS.find((name) => name === asked);
  const opened = useSearchParam('entry');
  return (
    <>
      <PageHeader
        parent={{ href: '/routines', label: 'Routines' }}
        title="Library"
        actions={
          <SearchField
            label="Search the library"
            value={text}
            onSearch={(q) => setSearchParams({ q: q || undefined })}
          />
        }
      />
      <div className="flex flex-1 flex-col overflow-auto">
        <div className="mx-auto flex w-full max-w-6xl flex-1 flex-col gap-5 p-4 md:p-6">
          <div className="flex flex-wrap items-center justify-between gap-3">
            <p className="text-muted">
              Working routines to start from. Each comes with its tests, and is yours to change.
            </p>
            <Segmented
              label="Group"
              value={group ?? ''}
              options={FILTERS}
              onChange={(chosen) => setSearchParams({ group: chosen || undefined })}
            />
          </div>
          <Loaded query={query} what="the library">
            {(all) => (
              <Groups entries={all.filter((entry) => entry.group === (group ?? entry.group) && fits(entry, text))} />
            )}
          </Loaded>
        </div>
      </div>
      {opened && (
        <EntryDialog
          key={opened}
          name={opened}
          listed={query.data?.find(({ name }) => name === opened)}
          onClose={() => setSearchParams({ entry: undefined }, 'push')}
        />
      )}
    </>
  );
}

function fits({ name, title, group, summary, needs }: Entry, text: string): boolean {
  return hasWords([name, title, group, summary, ...needs.secrets, ...needs.programs].join(' '), text);
}

function Groups({ entries }: { entries: Entry[] }): ReactNode {
  const routines = useQuery(api.routines.list.queryOptions()).data?.routines ?? [];
  if (entries.length === 0) {
    const clear = <Button onClick={() => setSearchParams({ q: undefined, group: undefined })}>Show everything</Button>;
    return (
      <EmptyState icon={SearchX} title="No entry matches" action={clear}>
        Names, summaries and what an entry needs are searched.
      </EmptyState>
    );
  }
  return [...new Set(entries.map(({ group }) => group))].map((group) => (
    <section key={group} aria-label={group}>
      <h2 className="mb-2 font-semibold">{group}</h2>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(min(17rem,100%),1fr))] gap-3">
        {entries
          .filter((entry) => entry.group === group)
          .map((entry) => (
            <EntryCard key={entry.name} entry={entry} isInProject={routines.some(({ name }) => name === entry.name)} />
          ))}
      </ul>
    </section>
  ));
}
