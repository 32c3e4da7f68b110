import { useEffect, useEffectEvent } from 'react';
import { useActions } from './actions';

type Row = readonly [label: string, chord: string, ...otherChords: string[]];

/**
 * The handlers, the hints on screen, the sheet and the palette all read this table.
 * `Mod` is ⌘ on a Mac and Ctrl elsewhere, and a space stands between keys that are pressed in turn.
 */
export const SHORTCUT_GROUPS = {
  Everywhere: {
    palette: ['Search and commands', 'Mod+k'],
    help: ['Shortcuts', '?'],
    search: ['Search this page', '/'],
  },
  'Go to': {
    toOverview: ['Overview', 'g o'],
    toRoutines: ['Routines', 'g r'],
    toAgents: ['Agents', 'g a'],
    toRuns: ['Runs', 'g u'],
    toEvents: ['Events', 'g e'],
    toReviews: ['Reviews', 'g i'],
    toHealing: ['Healing', 'g h'],
    toKnowledge: ['Knowledge', 'g k'],
    toWorkers: ['Workers', 'g w'],
    toLibrary: ['Library', 'g l'],
    toSettings: ['Settings', 'g s'],
  },
  'In a list': {
    nextRow: ['Next row', 'j'],
    previousRow: ['Previous row', 'k'],
  },
  'In a run': {
    runAgain: ['Run again', 'r'],
    nextStep: ['Next step', 'j'],
    previousStep: ['Previous step', 'k'],
    showRun: ['Show the whole run', 'Escape'],
  },
  'In the reviews': {
    nextReview: ['Next review', 'j'],
    previousReview: ['Previous review', 'k'],
    tick: ['Select the review', 'x'],
    tickGroup: ['Select its group', 'Shift+x'],
    untick: ['Clear the selection', 'Escape'],
    viewRun: ['View the run', 'v'],
    retry: ['Retry', 'r'],
    editInputs: ['Edit and retry', 'e'],
    supply: ['Supply output', 'o'],
    skip: ['Skip', 's'],
    fail: ['Fail', 'f'],
    accept: ['Approve or accept', 'a'],
    reject: ['Reject', 'd'],
    teach: ['Teach', 't'],
    confirm: ['Confirm the decision', 'Mod+Enter'],
  },
  'In the designer': {
    save: ['Save', 'Mod+s'],
    run: ['Run', 'r'],
    describe: ['Describe it', 'd'],
    undo: ['Undo', 'Mod+z'],
    redo: ['Redo', 'Mod+Shift+z', 'Mod+y'],
    switchView: ['Next view', 'v'],
  },
  'On the canvas': {
    move: ['Move between steps', 'Arrows'],
    extend: ['Select more', 'Shift+Arrows'],
    addStep: ['Add a step', 'a'],
    editStep: ['Edit the step', 'Enter'],
    rename: ['Rename', 'F2'],
    connect: ['Connect to a later step', 'c'],
    disconnect: ['Disconnect', 'x'],
    insertStep: ['Insert a step on a connection', 'i'],
    duplicate: ['Duplicate', 'Mod+d'],
    copy: ['Copy as YAML', 'Mod+c'],
    cut: ['Cut', 'Mod+x'],
    paste: ['Paste', 'Mod+v'],
    remove: ['Delete', 'Delete', 'Backspace'],
    selectAll: ['Select all steps', 'Mod+a'],
    deselect: ['Select the routine', 'Escape'],
    findStep: ['Find a step', '/'],
    fit: ['Fit to the pane', 'f'],
    zoomIn: ['Zoom in', '+', '='],
    zoomOut: ['Zoom out', '-'],
    tidy: ['Tidy up', 't'],
  },
} as const satisfies Record<string, Record<string, Row>>;

type Groups = typeof SHORTCUT_GROUPS;
export type ShortcutGroup = keyof Groups;
export type Shortcut = { [Group in ShortcutGroup]: keyof Groups[Group] }[ShortcutGroup];

const SHORTCUTS: Record<Shortcut, Row> = Object.assign({}, ...Object.values(SHORTCUT_GROUPS));

export function shortcutsIn(group: ShortcutGroup): Shortcut[] {
  return Object.keys(SHORTCUT_GROUPS[group]) as Shortcut[];
}

export function labelOf(shortcut: Shortcut): string {
  return SHORTCUTS[shortcut][0];
}

const FIELDS = 'input:not([type=checkbox]), textarea, select, [contenteditable=true], [role=textbox], [role=combobox]';
const OVERLAYS = 'dialog, [role=dialog], [role=menu], [role=listbox]';

export function isInOverlay(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(OVERLAYS) !== null;
}

/** Whether keys and the clipboard belong to a field, a dialog or a menu. */
export function takesKeys(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(`${FIELDS}, ${OVERLAYS}, .monaco-editor`) !== null;
}

type Keystroke = Pick<KeyboardEvent, 'key' | 'metaKey' | 'ctrlKey' | 'altKey' | 'shiftKey'>;

function isMac(): boolean {
  return /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent);
}

export function isChord(chord: string, event: Keystroke): boolean {
  const keys = keysOf(chord);
  const key = keys.at(-1) ?? '';
  // Which signs need Shift depends on the keyboard.
  const isSign = /^\W$/.test(key);
  return (
    event.key?.toLowerCase() === key.toLowerCase() &&
    (event.metaKey || event.ctrlKey) === keys.includes('Mod') &&
    (isSign || event.shiftKey === keys.includes('Shift')) &&
    !event.altKey &&
    // There, Ctrl with a letter edits text.
    !(event.ctrlKey && isMac())
  );
}

/** Takes one keystroke, or those of a sequence in turn. */
export function isShortcut(shortcut: Shortcut, ...strokes: Keystroke[]): boolean {
  const [, ...ways] = SHORTCUTS[shortcut];
  return ways.some((way) => {
    const chords = way.split(' ');
    return chords.length === strokes.length && strokes.every((stroke, index) => isChord(chords[index] ?? '', stroke));
  });
}

function keysOf(chord: string): string[] {
  return chord.split(/\+(?=.)/);
}

const KEY_NAMES: Record<string, string> = { Mod: 'Ctrl', Escape: 'Esc', Delete: 'Del' };
const MAC_KEY_NAMES: Record<string, string> = { Mod: '⌘', Shift: '⇧', Escape: 'Esc', Delete: '⌫' };

/** For each chord in turn, its keys as this keyboard names them, such as `Ctrl` and `S`. */
export function keyNames(shortcut: Shortcut): string[][] {
  const names = isMac() ? MAC_KEY_NAMES : KEY_NAMES;
  return SHORTCUTS[shortcut][1]
    .split(' ')
    .map((chord) => keysOf(chord).map((key) => names[key] ?? (key.length === 1 ? key.toUpperCase() : key)));
}

/** For a tooltip: "Undo (Ctrl+Z)". */
export function withKeys(label: string, shortcut: Shortcut): string {
  const chords = keyNames(shortcut).map((keys) => keys.join('+'));
  return `${label} (${chords.join(' then ')})`;
}

/** Binds the keys, and offers the action in the palette. Without `act` it does neither. */
export function useShortcut(shortcut: Shortcut, act: (() => void) | undefined, label = labelOf(shortcut)): void {
  useActions(() => [{ label, shortcut, act }]);
  useDocumentEvent('keydown', (event) => {
    if (!act || !isShortcut(shortcut, event) || event.defaultPrevented || event.isComposing) return;
    // No field has a use for the keys of Save.
    if (shortcut !== 'save' && takesKeys(event.target)) return;
    event.preventDefault();
    act();
  });
}

export function useDocumentEvent<Type extends keyof DocumentEventMap>(
  type: Type,
  listener: (event: DocumentEventMap[Type]) => void,
  capture = false,
): void {
  const listen = useEffectEvent(listener);
  useEffect(() => {
    document.addEventListener(type, listen, capture);
    return () => document.removeEventListener(type, listen, capture);
  }, [type, capture]);
}
