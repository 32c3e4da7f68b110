import { toast } from 'sonner';
import type { Framing } from '@/components/graph/use-framing';
import type { Shortcut } from '@/components/ui/shortcuts';
import type { RoutineDocument } from '../document/state';
import { attempt, type Link, type Question, selectSteps } from './gestures';
import type { CanvasStep } from './steps';
import type { Placement } from './use-placement';

/** A command that does not apply now is absent. */
export type Commands = Partial<Record<Shortcut, () => void>>;

interface Situation {
  document: RoutineDocument;
  isLocked: boolean;
  steps: CanvasStep[];
  selected: string[];
  /** The selected edge. */
  link: Link | undefined;
  placement: Placement;
  framing: Framing;
  ask(question: Question): void;
  deselect(): void;
  editStep(): void;
}

/** What the keys and the toolbar can do. */
export function commandsOf(situation: Situation): Commands {
  const { document, isLocked, steps, placement, framing, ask, deselect, editStep } = situation;
  const ids = steps.map(({ id }) => id);
  return {
    editStep,
    deselect,
    selectAll: () => selectSteps(document, ids),
    findStep: () => ask({ type: 'find' }),
    fit: framing.fit,
    zoomIn: framing.zoomIn,
    zoomOut: framing.zoomOut,
    tidy: placement.isManual && !document.isReadOnly ? () => tidy(placement, framing) : undefined,
    ...(isLocked ? {} : editsOf(situation)),
  };
}

function editsOf({ document, selected, link, ask }: Situation): Commands {
  if (link) {
    const insert = (): void => ask({ type: 'add', destination: { on: link } });
    const disconnect = (): boolean => attempt(document, { type: 'disconnect', ...link });
    return { addStep: insert, insertStep: insert, disconnect, remove: disconnect };
  }
  const commands: Commands = { addStep: () => ask({ type: 'add', destination: { after: selected } }) };
  const [step, another] = selected;
  if (step === undefined) return commands;
  commands.duplicate = () => attempt(document, { type: 'duplicate-steps', ids: selected });
  commands.remove = () => attempt(document, { type: 'delete-steps', ids: selected });
  if (another !== undefined) return commands;
  return {
    ...commands,
    rename: () => ask({ type: 'rename', step }),
    connect: () => ask({ type: 'connect', step }),
    disconnect: () => ask({ type: 'disconnect', step }),
    insertStep: () => ask({ type: 'insert', step }),
  };
}

/** Positions are no part of the text, so its undo cannot bring them back. */
function tidy(placement: Placement, framing: Framing): void {
  placement.tidy();
  framing.releaseView();
  toast('The steps are laid out automatically again.', {
    action: { label: 'Put them back', onClick: () => placement.pin([]) },
  });
}
