import { useMutation, useQuery } from '@tanstack/react-query';
import { Archive, ArchiveRestore, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api, client, codeOf, messageOf, type Outputs } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { NameDialog } from './name-dialog';

type Archived = Outputs['files']['archived'][number];

async function unarchive({ file, name }: Archived): Promise<void> {
  await client.files.unarchive.mutate({ file, name });
  toast.success(`${name} is back`);
}

export function ArchivedRoutines(): ReactNode {
  const { data: archived = [] } = useQuery(api.files.archived.queryOptions());
  const canEdit = useCan('author');
  const [unnamed, setUnnamed] = useState<Archived & { problem: string }>();
  const bringBack = useMutation({
    mutationFn: unarchive,
    onError(error, routine) {
      const needsName = codeOf(error) === 'CONFLICT' || codeOf(error) === 'BAD_REQUEST';
      if (needsName) setUnnamed({ ...routine, problem: error.message });
      else toast.error(`Could not bring back ${routine.name}`, { description: messageOf(error) });
    },
  });
  const close = (): void => setUnnamed(undefined);
  if (archived.length === 0) return null;
  return (
    <details className="group">
      <summary className="flex h-10 items-center gap-1.5 px-4 font-medium text-muted text-xs hover:text-ink">
        <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
        Archived <span className="text-faint tabular-nums">{archived.length}</span>
      </summary>
      <ul aria-label="Archived routines" className="border-t">
        {archived.map((routine) => (
          <li key={routine.file} className="flex h-13 items-center gap-3 border-b px-4">
            <Archive className="mx-2 size-4 shrink-0 text-faint" strokeWidth={1.75} />
            <div className="min-w-0 flex-1">
              <p className="truncate font-medium text-muted">{routine.name}</p>
              <p className="truncate text-faint text-xs">{routine.file}</p>
            </div>
            {canEdit && (
              <Button
                icon={ArchiveRestore}
                aria-label={`Unarchive ${routine.name}`}
                busy={bringBack.isPending && bringBack.variables === routine}
                onClick={() => bringBack.mutate(routine)}
              >
                Unarchive
              </Button>
            )}
          </li>
        ))}
      </ul>
      {unnamed && (
        <NameDialog
          title={`Unarchive ${unnamed.name}`}
          description="It needs another name. Nothing is replaced."
          action="Unarchive"
          suggestion={unnamed.name}
          problem={unnamed.problem}
          onSubmit={(name) => unarchive({ file: unnamed.file, name }).then(close)}
          onClose={close}
        />
      )}
    </details>
  );
}
