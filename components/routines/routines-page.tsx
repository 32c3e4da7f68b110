'use client';

import { useQuery } from '@tanstack/react-query';
import { LibraryBig, Plus, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { ArchivedRoutines } from '@/components/designer/file/archived';
import { Importer } from '@/components/designer/file/importer';
import { NewDialog } from '@/components/designer/file/new-dialog';
import { UnsavedWork } from '@/components/designer/file/unsaved-work';
import { OpenSchedule } from '@/components/schedules/open-schedule';
import { PageHeader } from '@/components/shell/page-header';
import { Button, buttonClass } from '@/components/ui/button';
import { SearchField } from '@/components/ui/fields';
import { hasWords } from '@/components/ui/has-words';
import { Link } from '@/components/ui/link';
import { useRowKeys } from '@/components/ui/row-keys';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { EmptyState } from '@/components/ui/states';
import { BrokenFiles } from './broken-files';
import { RoutineList } from './routine-list';

type Project = Outputs['routines']['list'];

function search(text: string): void {
  setSearchParams({ q: text || undefined });
}

export function RoutinesPage(): ReactNode {
  useRowKeys();
  const query = useQuery(api.routines.list.queryOptions());
  const text = useSearchParam('q') ?? '';
  const [isCreating, setCreating] = useState(false);
  const canEdit = useCan('author');
  const actions = (
    <>
      <SearchField label="Search routines" value={text} onSearch={search} />
      <Link href="/library" className={buttonClass()}>
        <LibraryBig className="size-3.5" />
        <span className="max-sm:sr-only">Library</span>
      </Link>
      {canEdit && (
        <>
          <Importer />
          <Button variant="primary" icon={Plus} aria-label="New routine" onClick={() => setCreating(true)}>
            New
          </Button>
        </>
      )}
    </>
  );
  return (
    <>
      <PageHeader title="Routines" actions={actions} />
      {canEdit && <UnsavedWork />}
      <div className="flex flex-1 flex-col overflow-auto">
        <Loaded query={query} what="the routines">
          {({ routines, brokenFiles }) => (
            <>
              <BrokenFiles files={brokenFiles} />
              <Matches routines={routines} text={text} />
              <ArchivedRoutines />
            </>
          )}
        </Loaded>
      </div>
      <OpenSchedule />
      {isCreating && (
        <NewDialog taken={query.data?.routines.map(({ name }) => name) ?? []} onClose={() => setCreating(false)} />
      )}
    </>
  );
}

function Matches({ routines, text }: { routines: Project['routines']; text: string }): ReactNode {
  const matches = routines.filter(({ name, description = '' }) => hasWords(`${name} ${description}`, text));
  if (matches.length > 0 || routines.length === 0) return <RoutineList routines={matches} />;
  return (
    <EmptyState
      icon={SearchX}
      title={`No routine matches "${text}"`}
      action={<Button onClick={() => search('')}>Clear the search</Button>}
    >
      Names and descriptions are searched.
    </EmptyState>
  );
}
