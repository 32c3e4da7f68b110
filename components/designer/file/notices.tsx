import { skipToken, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api } from '@/components/api/client';
import { routinePath } from '@/components/routines/routine-path';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { DiffView } from '@/components/ui/diff-view';
import { TimeAgo } from '@/components/ui/time';
import { Bar } from './bar';
import { RoutineConflict } from './conflict-dialog';
import { useOpenFile } from './context';
import type { Draft } from './drafts';
import { baseOf, hasMovedOn } from './open-file';
import { followRename, saveFile } from './requests';

export function FileNotices(): ReactNode {
  const [open, state] = useOpenFile();
  const { disk, restoredAt, isWriting } = state;
  const [reviewed, setReviewed] = useState<Draft>();
  return (
    <div role="status" aria-label="File notices" className="shrink-0">
      {hasMovedOn(state) && !isWriting && (
        <Bar tone="warn" actions={<Button onClick={() => open.set({ isComparing: true })}>Compare</Button>}>
          {disk.file} changed while you were editing. Your text is untouched.
        </Bar>
      )}
      {disk.state === 'missing' && !isWriting && <FileIsGone />}
      {disk.state === 'unreadable' && (
        <Bar tone="warn">
          Saving is off, to leave {disk.file} as it is. {disk.fault}
        </Bar>
      )}
      {state.isDraftAtRisk && (
        <Bar tone="warn">This browser has no room to keep your unsaved changes. Save before you leave the page.</Bar>
      )}
      {restoredAt !== undefined && (
        <Bar
          tone="neutral"
          actions={
            <>
              <Button onClick={() => open.takeTheirs()}>Discard them</Button>
              <Button variant="ghost" onClick={() => open.set({ restoredAt: undefined })}>
                Dismiss
              </Button>
            </>
          }
        >
          Your unsaved changes from <TimeAgo at={restoredAt} /> are back.
        </Bar>
      )}
      {state.otherDrafts.map((draft) => (
        <Bar key={draft.key} tone="neutral" actions={<Button onClick={() => setReviewed(draft)}>Review</Button>}>
          Another tab left unsaved changes <TimeAgo at={draft.at} />.
        </Bar>
      ))}
      {state.isComparing && <RoutineConflict />}
      {reviewed && <DraftDialog draft={reviewed} onClose={() => setReviewed(undefined)} />}
    </div>
  );
}

function FileIsGone(): ReactNode {
  const router = useRouter();
  const [open, { base, disk, isDraftAtRisk }] = useOpenFile();
  const { data: successor } = useQuery(api.files.successor.queryOptions(base.hash ? { hash: base.hash } : skipToken));

  async function follow(name: string): Promise<void> {
    if (await followRename(open, name)) router.replace(routinePath(name) + location.search);
  }

  const actions = (
    <>
      {successor && successor !== open.name && (
        // It leaves the page, and counts on the draft to carry unsaved work.
        <Button disabled={isDraftAtRisk} onClick={() => follow(successor)}>
          Continue in {successor}
        </Button>
      )}
      {!open.document.isReadOnly && <Button onClick={() => saveFile(open, baseOf(disk))}>Save it again</Button>}
    </>
  );
  return (
    <Bar tone="warn" actions={actions}>
      This routine's file was renamed, archived or removed. Your text is still here.
    </Bar>
  );
}

function DraftDialog({ draft, onClose }: { draft: Draft; onClose: () => void }): ReactNode {
  const [open] = useOpenFile();
  const choose = (choice: 'openDraft' | 'discardDraft') => () => {
    open[choice](draft);
    onClose();
  };
  return (
    <Dialog
      wide
      title="Unsaved changes from another tab"
      description="If that tab is still open, it keeps its own copy whatever you choose."
      onClose={onClose}
    >
      <div className="flex h-[55dvh] min-h-0 border-t">
        <DiffView before={draft.base.text} after={draft.text} beforeLabel="When it started" afterLabel="Unsaved" />
      </div>
      <DialogFooter>
        <Button onClick={choose('discardDraft')}>Discard them</Button>
        <Button variant="primary" onClick={choose('openDraft')}>
          Continue here
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
