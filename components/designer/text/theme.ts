import { editor } from 'monaco-editor/editor';
import { watchTheme } from '@/components/shell/theme';
import type { Colour } from '@/lib/routine/assist/highlight';

const THEME = 'routinely';

// The values are names of the app's colours, in globals.css. A number after one is its opacity.

const SYNTAX: Record<Colour, string> = {
  key: 'accent',
  text: 'ink',
  literal: 'warn',
  template: 'cyan',
  sign: 'faint',
  anchor: 'heal',
  comment: 'faint',
};

const PARTS: Record<string, string> = {
  foreground: 'ink',
  descriptionForeground: 'muted',
  focusBorder: 'accent',
  'textLink.foreground': 'accent',
  'textCodeBlock.background': 'pressed',
  'widget.border': 'line-strong',
  'widget.shadow': 'scrim 0.15',
  'input.background': 'surface',
  'input.border': 'line-strong',
  'list.hoverBackground': 'hover',
  'list.highlightForeground': 'accent',
  'list.focusHighlightForeground': 'accent',
  'list.activeSelectionBackground': 'accent 0.16',
  'list.activeSelectionForeground': 'ink',
  'quickInputList.focusBackground': 'accent 0.16',
  'quickInputList.focusForeground': 'ink',
  'quickInputList.focusIconForeground': 'ink',
  'menu.background': 'raised',
  'menu.foreground': 'ink',
  'menu.separatorBackground': 'line-strong',
  'scrollbar.shadow': 'line',
  'scrollbarSlider.background': 'faint 0.25',
  'editor.background': 'surface',
  'editor.foreground': 'ink',
  'editor.selectionBackground': 'accent 0.25',
  'editor.inactiveSelectionBackground': 'accent 0.14',
  'editor.lineHighlightBackground': 'hover',
  'editor.lineHighlightBorder': 'hover 0',
  'editorCursor.foreground': 'ink',
  'editorLineNumber.foreground': 'faint',
  'editorLineNumber.dimmedForeground': 'faint',
  'editorLineNumber.activeForeground': 'ink',
  'editorIndentGuide.background1': 'line',
  'editorIndentGuide.activeBackground1': 'line-strong',
  'editorBracketMatch.background': 'pressed',
  'editorBracketMatch.border': 'line-strong',
  'editorBracketHighlight.unexpectedBracket.foreground': 'muted',
  'editor.findMatchBackground': 'warn 0.4',
  'editor.findMatchHighlightBackground': 'warn 0.2',
  'editorError.foreground': 'bad',
  'editorWarning.foreground': 'warn',
  'editorInlayHint.foreground': 'faint',
  'editorInlayHint.background': 'hover',
  'editorLightBulb.foreground': 'warn',
  'editorLightBulbAutoFix.foreground': 'warn',
  'editorLink.activeForeground': 'accent',
  'editorWidget.background': 'raised',
  'editorWidget.foreground': 'ink',
  'editorWidget.border': 'line-strong',
  'editorHoverWidget.border': 'line-strong',
  'editorSuggestWidget.border': 'line-strong',
};

/** Monaco takes only hex colours, so the browser is asked what each name comes to now. */
function applyTheme(): void {
  const probe = document.body.appendChild(document.createElement('span'));
  const hexOf = (value: string): string => {
    const [name, opacity] = value.split(' ');
    probe.style.color = `var(--color-${name})`;
    const [red = 0, green = 0, blue = 0, alpha = 1] =
      getComputedStyle(probe)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    const bytes = [red, green, blue, Math.round(Number(opacity ?? alpha) * 255)];
    return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`.replace(/ff$/, '');
  };
  editor.defineTheme(THEME, {
    base: hexOf('surface') < hexOf('ink') ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(SYNTAX).map(([token, value]) => ({ token, foreground: hexOf(value) })),
    colors: Object.fromEntries(Object.entries(PARTS).map(([part, value]) => [part, hexOf(value)])),
  });
  editor.setTheme(THEME);
  probe.remove();
}

/** Gives Monaco the app's colours, until the function that it returns is called. */
export function followTheme(): () => void {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const stopWatching = watchTheme(applyTheme);
  system.addEventListener('change', applyTheme);
  applyTheme();
  return () => {
    stopWatching();
    system.removeEventListener('change', applyTheme);
  };
}
