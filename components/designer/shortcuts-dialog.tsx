import type { ReactNode } from 'react';
import { ShortcutsDialog as Dialog, type KeyRow, keyRows } from '@/components/ui/shortcuts-dialog';
import { COMMAND_LABELS } from './canvas/commands';
import { useDocument } from './document/context';

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { isReadOnly } = useDocument();
  const groups: Record<string, KeyRow[]> = {
    'On the page': keyRows({
      save: 'Save',
      run: 'Run',
      describe: 'Describe it',
      undo: 'Undo',
      redo: 'Redo',
      switchView: 'Next view',
    }),
    'On the canvas': [
      ['Move between steps', ['←', '↑', '↓', '→']],
      ['Select more', ['Shift', '↓']],
      ...keyRows({ ...COMMAND_LABELS, copy: 'Copy as YAML', cut: 'Cut', paste: 'Paste' }),
    ],
  };
  const description = isReadOnly
    ? 'The keys that change a routine need the author role.'
    : 'While you type, the keys belong to the field, except for Save.';
  return <Dialog description={description} groups={groups} onClose={onClose} />;
}
