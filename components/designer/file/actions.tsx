import { useQuery } from '@tanstack/react-query';
import { Archive, Check, Download, Ellipsis, Eye, History, PencilLine, Rocket, ShieldCheck } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { ProtectDialog } from '@/components/publishing/protect-dialog';
import { PublicationsDialog } from '@/components/publishing/publications-dialog';
import { useProtection } from '@/components/publishing/use-protection';
import { routinePath } from '@/components/routines/routine-path';
import { useActions } from '@/components/ui/actions';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { KeyHint } from '@/components/ui/key-hint';
import { Menu, type MenuItem } from '@/components/ui/menu';
import { useShortcut } from '@/components/ui/shortcuts';
import { renameTestDrafts } from '../tests/use-test-file';
import { useOpenFile, useRoutineFile } from './context';
import { HistoryDialog } from './history-dialog';
import { NameDialog } from './name-dialog';
import type { FileState } from './open-file';
import { archiveFile, renameFile } from './requests';

export function FileActions(): ReactNode {
  const router = useRouter();
  const { name, file, save } = useRoutineFile();
  const [open, state] = useOpenFile();
  const [dialog, setDialog] = useState<'history' | 'rename' | 'archive' | 'protect' | 'publications'>();
  const isProtected = useProtection(name) !== undefined;
  const projectId = useQuery(api.files.context.queryOptions()).data?.projectId;
  const isAdmin = useCan('admin');
  const close = (): void => setDialog(undefined);
  const { isReadOnly } = open.document;
  function saveAll(): void {
    commitField();
    void save();
  }
  useShortcut('save', isReadOnly ? undefined : saveAll);

  async function rename(to: string): Promise<void> {
    if (to === name) return close();
    await renameFile(open, to);
    if (projectId) renameTestDrafts(projectId, name, to);
    router.replace(routinePath(to) + location.search);
  }

  async function archive(): Promise<void> {
    if (!(await archiveFile(open))) return;
    toast.success(`Archived ${name}`);
    router.push('/routines');
  }

  const refusal = refusalToMove(state, isProtected);
  const moves = [
    { label: 'Rename…', icon: PencilLine, refusal, onSelect: () => setDialog('rename') },
    { label: 'Archive…', icon: Archive, refusal, onSelect: () => setDialog('archive') },
  ];
  const protect = {
    label: isProtected ? 'Protection…' : 'Protect…',
    icon: ShieldCheck,
    onSelect: () => setDialog('protect'),
  };
  const items: MenuItem[] = [
    { label: 'History', icon: History, onSelect: () => setDialog('history') },
    ...(isProtected ? [{ label: 'Publications', icon: Rocket, onSelect: () => setDialog('publications') }] : []),
    { label: 'Download', icon: Download, onSelect: () => download(file, open.text) },
    ...(isReadOnly ? [] : moves),
    ...(isAdmin ? [protect] : []),
  ];
  useActions(() => items.map(({ label, refusal, onSelect }) => ({ label, act: refusal ? undefined : onSelect })));
  return (
    <>
      {isReadOnly ? (
        <Badge tone="neutral" title="Changing a routine needs the author role.">
          <Eye className="size-3" /> Read-only
        </Badge>
      ) : (
        <>
          <SaveState state={state} />
          <Button onClick={save}>
            {isProtected ? 'Save draft' : 'Save'} <KeyHint shortcut="save" />
          </Button>
        </>
      )}
      <Menu trigger={<IconButton label="File" icon={Ellipsis} />} items={items} />
      {dialog === 'history' && <HistoryDialog onClose={close} />}
      {dialog === 'publications' && <PublicationsDialog name={name} onClose={close} />}
      {dialog === 'protect' && <ProtectDialog name={name} onClose={close} />}
      {dialog === 'rename' && (
        <NameDialog
          title={`Rename ${name}`}
          description="Its tests, history and layout follow. Scripts that start it need the new name, and past runs keep the old one."
          action="Rename"
          suggestion={name}
          onSubmit={rename}
          onClose={close}
        />
      )}
      {dialog === 'archive' && (
        <ConfirmDialog
          title={`Archive ${name}?`}
          description={`Its file moves to routines/archive/, where it cannot be run. You can bring it back from the list of routines, with its tests${state.isDirty ? ', its history and your unsaved changes' : ' and its history'}.`}
          confirm="Archive"
          onConfirm={archive}
          onClose={close}
        />
      )}
    </>
  );
}

function refusalToMove({ disk, isDraftAtRisk }: FileState, isProtected: boolean): string | undefined {
  if (isProtected) return 'It is protected. An admin can lift that.';
  if (disk.state === 'missing') return 'Its file is gone. Save it first.';
  // Both leave the page, and count on the draft to carry unsaved work.
  return isDraftAtRisk ? 'Save your changes first.' : undefined;
}

function SaveState({ state: { isDirty, isWriting, disk, base } }: { state: FileState }): ReactNode {
  const isSaved = !isDirty && disk.state === 'text' && disk.hash === base.hash;
  return (
    <span
      role="status"
      aria-label="Save state"
      className="flex items-center gap-1.5 whitespace-nowrap text-faint text-xs"
    >
      {isSaved ? <Check className="size-3.5" /> : <span className="m-0.75 size-2 rounded-full bg-warn" />}
      <span className="w-13 max-md:sr-only">{isWriting ? 'Saving…' : isSaved ? 'Saved' : 'Unsaved'}</span>
    </span>
  );
}

/** Some fields apply their text only when they are left. */
function commitField(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLElement) || !field.matches('input, textarea') || field.closest('.monaco-editor')) return;
  field.blur();
  field.focus();
}

function download(file: string, text: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  link.download = file.slice(file.lastIndexOf('/') + 1);
  link.click();
  // Safari reads it after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
