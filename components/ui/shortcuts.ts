import { useEffect, useEffectEvent } from 'react';

/** Both the handlers and the hints on screen read this table. `Mod` is ⌘ on a Mac and Ctrl elsewhere. */
export const SHORTCUTS = {
  search: '/',
  run: 'r',
  nextStep: 'j',
  previousStep: 'k',
  showRun: 'Escape',

  nextReview: 'j',
  previousReview: 'k',
  tick: 'x',
  tickGroup: 'Shift+x',
  retry: 'r',
  editInputs: 'e',
  supply: 'o',
  skip: 's',
  fail: 'f',
  accept: 'a',
  reject: 'd',
  teach: 't',
  viewRun: 'v',
  confirm: 'Mod+Enter',

  save: 'Mod+s',
  undo: 'Mod+z',
  redo: ['Mod+Shift+z', 'Mod+y'],
  switchView: 'v',
  describe: 'd',
  help: '?',
  addStep: 'a',
  insertStep: 'i',
  editStep: 'Enter',
  rename: 'F2',
  connect: 'c',
  disconnect: 'x',
  duplicate: 'Mod+d',
  copy: 'Mod+c',
  cut: 'Mod+x',
  paste: 'Mod+v',
  remove: ['Delete', 'Backspace'],
  selectAll: 'Mod+a',
  deselect: 'Escape',
  fit: 'f',
  tidy: 't',
  zoomIn: ['+', '='],
  zoomOut: '-',
} as const;

export type Shortcut = keyof typeof SHORTCUTS;

/** No field has a use for these keys, so they also work while typing. */
const EVERYWHERE: ReadonlySet<Shortcut> = new Set(['save']);

const FIELDS = 'input:not([type=checkbox]), textarea, select, [contenteditable=true], [role=textbox], [role=combobox]';
const OVERLAYS = '[role=dialog], [role=menu], [role=listbox]';

/** Whether keys and the clipboard belong to a field, a dialog or a menu. */
export function takesKeys(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(`${FIELDS}, ${OVERLAYS}, .monaco-editor`) !== null;
}

type Keystroke = Pick<KeyboardEvent, 'key' | 'metaKey' | 'ctrlKey' | 'altKey' | 'shiftKey'>;

export function isShortcut(shortcut: Shortcut, event: Keystroke): boolean {
  return [SHORTCUTS[shortcut]].flat().some((chord) => {
    const keys = keysOf(chord);
    const key = keys.at(-1) ?? '';
    // Which signs need Shift depends on the keyboard.
    const isSign = /^\W$/.test(key);
    return (
      event.key?.toLowerCase() === key.toLowerCase() &&
      (event.metaKey || event.ctrlKey) === keys.includes('Mod') &&
      (isSign || event.shiftKey === keys.includes('Shift')) &&
      !event.altKey
    );
  });
}

function keysOf(chord: string): string[] {
  return chord.split(/\+(?=.)/);
}

const KEY_NAMES: Record<string, string> = { Mod: 'Ctrl', Escape: 'Esc', Delete: 'Del' };
const MAC_KEY_NAMES: Record<string, string> = { Mod: '⌘', Shift: '⇧', Escape: 'Esc', Delete: '⌫' };

/** As this keyboard names them, such as `Ctrl` and `S`. */
export function keyNames(shortcut: Shortcut): string[] {
  const names = /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent) ? MAC_KEY_NAMES : KEY_NAMES;
  const [chord = ''] = [SHORTCUTS[shortcut]].flat();
  return keysOf(chord).map((key) => names[key] ?? (key.length === 1 ? key.toUpperCase() : key));
}

/** For a tooltip: "Undo (Ctrl+Z)". */
export function withKeys(label: string, shortcut: Shortcut): string {
  return `${label} (${keyNames(shortcut).join('+')})`;
}

export function useShortcut(shortcut: Shortcut, act: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isShortcut(shortcut, event) || event.defaultPrevented || event.isComposing) return;
    if (!EVERYWHERE.has(shortcut) && takesKeys(event.target)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
}
