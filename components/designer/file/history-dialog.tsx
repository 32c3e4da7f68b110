import { skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { History, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { CommitBadge } from '@/components/publishing/badges';
import { RollBackButton } from '@/components/publishing/roll-back-button';
import { useProtection, usePublications } from '@/components/publishing/use-protection';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { DiffView } from '@/components/ui/diff-view';
import { PaneBar } from '@/components/ui/pane-bar';
import { RadioRow } from '@/components/ui/radio-row';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import { useOpenFile } from './context';
import { baseOf } from './open-file';
import { restoreVersion } from './requests';

type Version = Outputs['files']['history']['items'][number];

const ORIGINS: Record<Version['origin'], (detail: string | null, number: number) => string> = {
  disk: (_, number) => (number === 1 ? 'Found on disk' : 'Changed on disk'),
  saved: () => 'Saved',
  restored: (number) => `Restored from version ${number}`,
  created: (example) => (example ? `Created from ${example}` : 'Created'),
  imported: (file) => `Imported from ${file}`,
  pushed: () => 'Pushed',
  renamed: (name) => `Renamed from ${name}`,
};

export function HistoryDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [open, { disk, isDirty, isWriting }] = useOpenFile();
  const { name } = open;
  const query = useInfiniteQuery(
    api.files.history.infiniteQueryOptions({ name }, { getNextPageParam: (page) => page.nextCursor, gcTime: 0 }),
  );
  const versions = query.data?.pages.flatMap(({ items }) => items) ?? [];
  const protection = useProtection(name);
  const canRollBack = useCan('admin');
  const publications = usePublications(name).data ?? [];
  const [picked, setPicked] = useState<number>();
  const chosen = versions.find(({ number }) => number === picked) ?? versions[0];
  const { hash } = baseOf(disk);
  const publication = publications.find(({ version }) => version === chosen?.number);

  async function restore(): Promise<void> {
    if (chosen && (await restoreVersion(open, chosen.number))) onClose();
  }

  const list = (
    <div className="shrink-0 overflow-auto p-1.5 max-md:max-h-36 max-md:border-b md:w-64 md:border-r">
      <fieldset aria-label="Versions" className="min-w-0">
        {versions.map((version, index) => (
          <VersionRow
            key={version.number}
            version={version}
            isCurrent={index === 0 && version.hash === hash}
            isLive={version.number === protection?.live.version}
            wasPublished={publications.some((it) => it.version === version.number)}
            isChosen={version === chosen}
            onChoose={() => setPicked(version.number)}
          />
        ))}
      </fieldset>
      {query.hasNextPage && (
        <Button
          variant="ghost"
          busy={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
          className="w-full"
        >
          Show older versions
        </Button>
      )}
    </div>
  );
  return (
    <Dialog
      wide
      title={`History of ${name}`}
      description={`Every save and every change to the file is a version. Restoring one adds it again as ${protection ? 'a draft' : 'the newest'}.`}
      onClose={onClose}
    >
      <div className="flex h-[60dvh] min-h-0 border-t max-md:flex-col">
        <Loaded query={query} what="the history">
          {() =>
            chosen ? (
              <>
                {list}
                <VersionDiff name={name} number={chosen.number} current={open.text} />
              </>
            ) : (
              <EmptyState icon={History} title="No versions yet">
                Save the routine to make the first.
              </EmptyState>
            )
          }
        </Loaded>
      </div>
      {!open.document.isReadOnly && (
        <DialogFooter>
          {isDirty && (
            <p className="mr-auto self-center text-warn text-xs">
              Restoring replaces your unsaved changes. Undo brings them back.
            </p>
          )}
          {canRollBack && protection && publication && publication.version !== protection.live.version && (
            <RollBackButton protection={protection} to={publication} onDone={onClose} />
          )}
          <Button
            variant="primary"
            icon={RotateCcw}
            busy={isWriting}
            disabled={!chosen || (chosen.hash === hash && !isDirty)}
            onClick={restore}
          >
            Restore version {chosen?.number}
          </Button>
        </DialogFooter>
      )}
    </Dialog>
  );
}

function VersionRow(props: {
  version: Version;
  isCurrent: boolean;
  isLive: boolean;
  wasPublished: boolean;
  isChosen: boolean;
  onChoose: () => void;
}): ReactNode {
  const { number, origin, detail, author, commit, createdAt } = props.version;
  const title = ORIGINS[origin](detail, number);
  return (
    <RadioRow name="version" isChosen={props.isChosen} onChoose={props.onChoose}>
      <span className="flex items-center justify-between gap-2">
        <span className="truncate font-medium" title={title}>
          {title}
        </span>
        {props.isCurrent && <Badge tone="accent">Current</Badge>}
      </span>
      <span className="block truncate text-muted text-xs tabular-nums">
        Version {number} · {author && `${author} · `}
        <TimeAgo at={createdAt} />
      </span>
      <span className="mt-1 flex flex-wrap gap-1 empty:hidden">
        {props.isLive ? (
          <Badge tone="good">Published</Badge>
        ) : (
          props.wasPublished && <Badge tone="neutral">Was published</Badge>
        )}
        {commit && <CommitBadge commit={commit} />}
      </span>
    </RadioRow>
  );
}

const COMPARISONS = [
  { value: 'previous' as const, label: 'What it changed' },
  { value: 'current' as const, label: 'What restoring changes' },
];

function VersionDiff({ name, number, current }: { name: string; number: number; current: string }): ReactNode {
  const [against, setAgainst] = useState<'previous' | 'current'>('previous');
  const version = useVersion(name, number);
  const previous = useVersion(name, number - 1);
  const [before, beforeLabel] =
    against === 'current'
      ? [current, 'In the editor']
      : number === 1
        ? ['', 'Nothing']
        : [previous.data, `Version ${number - 1}`];
  const after = version.data;
  const texts = {
    data: before === undefined || after === undefined ? undefined : { before, after },
    error: version.error ?? previous.error,
    refetch: () => (version.error ? version : previous).refetch(),
  };
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <PaneBar>
        <Segmented label="Show" value={against} options={COMPARISONS} onChange={setAgainst} />
      </PaneBar>
      <Loaded query={texts} what="the version">
        {(sides) => <DiffView {...sides} beforeLabel={beforeLabel} afterLabel={`Version ${number}`} />}
      </Loaded>
    </div>
  );
}

function useVersion(name: string, number: number) {
  return useQuery(api.files.version.queryOptions(number > 0 ? { name, number } : skipToken, { gcTime: 0 }));
}
