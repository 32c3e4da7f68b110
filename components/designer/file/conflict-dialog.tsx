import { GitMerge } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { DiffView } from '@/components/ui/diff-view';
import { PaneBar } from '@/components/ui/pane-bar';
import { Segmented } from '@/components/ui/segmented';
import { mergeTexts } from '@/lib/diff';
import { useOpenFile } from './context';
import { baseOf } from './open-file';
import { saveFile } from './requests';

type View = 'theirs' | 'mine' | 'both' | 'merged';

export function RoutineConflict(): ReactNode {
  const [open, { base, disk, isWriting }] = useOpenFile();
  const theirs = baseOf(disk);
  function merge(text: string): void {
    open.load(text, theirs);
    void saveFile(open);
  }
  return (
    <ConflictDialog
      file={disk.file}
      texts={{ base: base.text, mine: open.text, theirs: theirs.text }}
      note="Theirs stays in the history, and Undo brings yours back."
      isWriting={isWriting}
      onTakeTheirs={() => open.takeTheirs()}
      onKeepMine={() => saveFile(open, theirs)}
      onMerge={merge}
      onClose={() => open.set({ isComparing: false })}
    />
  );
}

interface ConflictDialogProps {
  file: string;
  texts: { base: string; mine: string; theirs: string };
  /** What becomes of the text that is not chosen. */
  note: string;
  isWriting: boolean;
  onTakeTheirs: () => void;
  onKeepMine: () => void;
  onMerge: (text: string) => void;
  onClose: () => void;
}

export function ConflictDialog({ texts: { base, mine, theirs }, isWriting, ...props }: ConflictDialogProps): ReactNode {
  const merged = useMemo(() => mergeTexts(base, mine, theirs), [base, mine, theirs]);

  const start = { before: base, beforeLabel: 'When you started' };
  const file = { before: theirs, beforeLabel: 'Theirs, on disk' };
  const views = [
    { value: 'both' as View, label: 'Theirs against mine', diff: { ...file, after: mine, afterLabel: 'Mine' } },
    { value: 'theirs' as View, label: 'Their changes', diff: { ...start, after: theirs, afterLabel: 'Theirs' } },
    { value: 'mine' as View, label: 'My changes', diff: { ...start, after: mine, afterLabel: 'Mine' } },
  ];
  if (merged !== undefined) {
    views.push({ value: 'merged', label: 'Merged', diff: { ...start, after: merged, afterLabel: 'Merged' } });
  }
  const [view, setView] = useState<View>('both');
  const shown = views.find(({ value }) => value === view) ?? views[0];

  return (
    <Dialog
      wide
      title={`${props.file} changed while you were editing`}
      description={`Nothing has been overwritten. ${merged === undefined ? 'You both changed the same lines, so the changes cannot be merged.' : 'The changes do not overlap, so you can keep both.'}`}
      onClose={props.onClose}
    >
      <div className="flex h-[55dvh] min-h-0 flex-col border-t">
        <PaneBar>
          <Segmented label="Show" value={shown?.value ?? view} options={views} onChange={setView} />
        </PaneBar>
        {shown && <DiffView {...shown.diff} />}
      </div>
      <DialogFooter>
        <p className="mr-auto self-center text-faint text-xs max-md:hidden">{props.note}</p>
        <Button disabled={isWriting} onClick={props.onTakeTheirs}>
          Take theirs
        </Button>
        <Button busy={isWriting} onClick={props.onKeepMine}>
          Keep mine
        </Button>
        {merged !== undefined && (
          <Button variant="primary" icon={GitMerge} disabled={isWriting} onClick={() => props.onMerge(merged)}>
            Merge and save
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
