import {
  CopyPlus,
  Link2,
  type LucideIcon,
  Plus,
  Search,
  TextCursorInput,
  Trash2,
  Unlink,
  WandSparkles,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { KeyHint } from '@/components/ui/key-hint';
import { labelOf, type Shortcut, withKeys } from '@/components/ui/shortcuts';
import { useDocument } from '../document/context';
import type { Commands } from './commands';
import { focusCanvas } from './focus';

type Buttons = [Shortcut, LucideIcon][];

const FOR_THE_VIEW: Buttons = [
  ['findStep', Search],
  ['tidy', WandSparkles],
];

const FOR_THE_SELECTION: Buttons = [
  ['rename', TextCursorInput],
  ['connect', Link2],
  ['disconnect', Unlink],
  ['duplicate', CopyPlus],
  ['remove', Trash2],
];

export function Toolbar({ commands }: { commands: Commands }): ReactNode {
  const { isReadOnly } = useDocument();
  return (
    <div className="pointer-events-none absolute inset-x-2 top-2 flex flex-wrap gap-1.5 *:pointer-events-auto">
      {!isReadOnly && (
        <Button icon={Plus} disabled={!commands.addStep} onClick={commands.addStep}>
          Add step <KeyHint shortcut="addStep" />
        </Button>
      )}
      <ButtonGroup buttons={FOR_THE_VIEW} commands={commands} />
      <span className="flex-1" />
      <ButtonGroup buttons={FOR_THE_SELECTION} commands={commands} />
    </div>
  );
}

function ButtonGroup({ buttons, commands }: { buttons: Buttons; commands: Commands }): ReactNode {
  return (
    <div className="flex rounded-md border border-line-strong bg-raised shadow-xs empty:hidden">
      {buttons
        .filter(([name]) => commands[name])
        .map(([name, icon]) => (
          <IconButton
            key={name}
            label={labelOf(name)}
            title={withKeys(labelOf(name), name)}
            icon={icon}
            className="h-6.5"
            onClick={() => {
              // The button may go with the selection, and would take the focus along.
              focusCanvas();
              commands[name]?.();
            }}
          />
        ))}
    </div>
  );
}
