import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api, client, messageOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { LazyGraph } from '@/components/graph/lazy-graph';
import { routinePath } from '@/components/routines/routine-path';
import { Button, buttonClass } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/segmented';
import { YamlView } from '@/components/ui/yaml-view';
import type { Entry } from './entry-card';
import { EntryFiles, EntryNeeds, type Preview } from './entry-facts';

const VIEWS = [
  { value: 'graph', label: 'Graph' },
  { value: 'yaml', label: 'YAML' },
];

interface EntryDialogProps {
  name: string;
  /** Shown while the rest loads. */
  listed: Entry | undefined;
  onClose: () => void;
}

export function EntryDialog({ name, listed, onClose }: EntryDialogProps): ReactNode {
  const router = useRouter();
  const query = useQuery(api.library.get.queryOptions({ name }));
  const canInstall = useCan('author');
  const install = useMutation({
    mutationFn: () => client.library.install.mutate({ name }),
    onSuccess() {
      toast.success(`Installed ${name}`);
      router.push(routinePath(name));
    },
  });
  const { fate, files = [] } = query.data ?? {};
  const busy = install.isPending || install.isSuccess;
  const hasNews = fate !== 'other' && files.some((file) => file.fate === 'new');
  return (
    <Dialog
      wide
      title={listed?.title ?? name}
      description={listed?.summary ?? 'An entry of the library.'}
      onClose={onClose}
    >
      <div className="flex min-h-0 flex-col gap-4 overflow-auto border-t p-5">
        <Loaded query={query} what="the entry">
          {(entry) => <Details entry={entry} />}
        </Loaded>
      </div>
      {install.error && (
        <div className="px-5 pb-3">
          <Notice tone="bad">{messageOf(install.error)}</Notice>
        </div>
      )}
      <DialogFooter>
        {hasNews && !canInstall && (
          <p className="mr-auto self-center text-faint text-xs">Installing needs the author role.</p>
        )}
        <Button onClick={onClose}>Close</Button>
        {fate && fate !== 'new' && !busy && (
          <Link href={routinePath(name)} className={buttonClass()}>
            Open {name}
          </Link>
        )}
        {canInstall && (hasNews || busy) && (
          <Button variant="primary" icon={Download} busy={busy} onClick={() => install.mutate()}>
            {fate === 'same' && !busy ? 'Add the missing files' : 'Install'}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}

function Details({ entry }: { entry: Preview }): ReactNode {
  const [view, setView] = useState('graph');
  const [selected, setSelected] = useState<string>();
  const line = entry.routine.steps.find(({ id }) => id === selected)?.line;
  return (
    <>
      {entry.fate === 'other' && (
        <Notice tone="neutral">
          The project has a routine of this name that differs from this one. Rename or archive it to install this.
        </Notice>
      )}
      {entry.starts.length > 0 && (
        <Notice tone="warn" title="Once installed, it starts by itself">
          {entry.starts.map((when) => `${when}.`).join('\n')}
        </Notice>
      )}
      <div className="relative flex h-72 md:h-88 shrink-0 flex-col overflow-hidden rounded-lg border">
        {view === 'graph' ? (
          <LazyGraph routine={entry.routine} selected={selected} onSelect={setSelected} />
        ) : (
          <YamlView source={entry.source} isMarked={(number) => number === line} revealLine={line} />
        )}
        <div className="absolute top-2 right-4 z-10 rounded-lg border bg-raised p-0.5">
          <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
        </div>
      </div>
      <div className="grid gap-x-8 gap-y-4 md:grid-cols-2">
        <EntryNeeds entry={entry} />
        <EntryFiles files={entry.files} />
      </div>
    </>
  );
}
