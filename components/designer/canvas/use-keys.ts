import { useActions } from '@/components/ui/actions';
import {
  isShortcut,
  labelOf,
  type Shortcut,
  shortcutsIn,
  takesKeys,
  useDocumentEvent,
} from '@/components/ui/shortcuts';
import { copySteps } from '@/lib/routine/edit/copy';
import { useDocument } from '../document/context';
import type { Commands } from './commands';
import { CANVAS_ID, canvasHasKeys, focusCanvas } from './focus';
import { attempt, selectSteps } from './gestures';
import { type Direction, neighbourOf } from './placement';
import type { CanvasStep } from './steps';
import type { Placement } from './use-placement';

/** The browser turns the clipboard's keys into events of their own. */
const COMMAND_NAMES = shortcutsIn('On the canvas').filter((name) => !['copy', 'cut', 'paste'].includes(name));

/** They change nothing by themselves, so they need not wait for the canvas to have the focus. */
const PAGE_WIDE: ReadonlySet<Shortcut> = new Set(['addStep', 'findStep', 'fit']);

const ARROWS: Record<string, Direction> = { ArrowUp: 'up', ArrowDown: 'down', ArrowLeft: 'left', ArrowRight: 'right' };

export function useCanvasKeys(commands: Commands, steps: CanvasStep[], { positions }: Placement): void {
  const document = useDocument();

  function move(direction: Direction, isExtending: boolean): void {
    const selected = document.getState().selection.steps;
    const from = selected.at(-1);
    const to = from === undefined ? steps[0]?.id : neighbourOf(steps, positions, from, direction);
    if (to !== undefined) selectSteps(document, [...(isExtending ? selected.filter((id) => id !== to) : []), to]);
  }

  function fromPalette(name: Shortcut): void {
    focusCanvas();
    commands[name]?.();
  }
  useActions(() =>
    COMMAND_NAMES.map((name) => ({
      label: labelOf(name),
      shortcut: name,
      act: commands[name] && (() => fromPalette(name)),
    })),
  );

  useDocumentEvent('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || takesKeys(event.target)) return;
    const direction = event.altKey || event.metaKey || event.ctrlKey ? undefined : ARROWS[event.key];
    if (direction && canvasHasKeys()) {
      event.preventDefault();
      move(direction, event.shiftKey);
    }
    const name = COMMAND_NAMES.find((name) => isShortcut(name, event));
    if (!name || !(PAGE_WIDE.has(name) || canvasHasKeys())) return;
    // On a button of the canvas, Enter presses it.
    if (name === 'editStep' && event.target instanceof Element && event.target.id !== CANVAS_ID) return;
    event.preventDefault();
    commands[name]?.();
  });
}

/** Steps travel as YAML, so they can also be pasted into a text editor, or copied from one. */
export function useClipboard(): void {
  const document = useDocument();

  function copy(event: ClipboardEvent): string[] {
    const { good, selection } = document.getState();
    if (!canvasHasKeys() || !good || selection.steps.length === 0) return [];
    event.clipboardData?.setData('text/plain', copySteps(good.text, selection.steps));
    event.preventDefault();
    return selection.steps;
  }

  useDocumentEvent('copy', copy);
  useDocumentEvent('cut', (event) => {
    const ids = copy(event);
    if (ids.length > 0) attempt(document, { type: 'delete-steps', ids });
  });
  useDocumentEvent('paste', (event) => {
    if (!canvasHasKeys()) return;
    event.preventDefault();
    attempt(document, { type: 'paste-steps', yaml: event.clipboardData?.getData('text/plain') ?? '' });
  });
}
