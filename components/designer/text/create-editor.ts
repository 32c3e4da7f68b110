import { editor, KeyCode } from 'monaco-editor/editor';
import { followTheme } from './theme';
import './monaco.css';

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  model: null,
  ariaLabel: 'YAML. To leave, press Escape and then Tab.',
  readOnlyMessage: { value: 'Changing a routine needs the author role.' },
  automaticLayout: true,
  // A textarea is what input methods, screen readers and the page's shortcuts know.
  editContext: false,
  fixedOverflowWidgets: true,
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 4,
  minimap: { enabled: false },
  overviewRulerBorder: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  scrollBeyondLastLine: false,
  renderLineHighlightOnlyWhenFocus: true,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  tabSize: 2,
  wordBasedSuggestions: 'off',
  acceptSuggestionOnEnter: 'smart',
  suggest: { showWords: false },
};

/** An editor with the app's font, colours and keys, and no model yet. */
export function createEditor(
  container: HTMLElement,
  options: editor.IStandaloneEditorConstructionOptions,
): editor.IStandaloneCodeEditor {
  const stopTheme = followTheme();
  const { fontFamily } = getComputedStyle(container);
  const view = editor.create(container, { ...OPTIONS, fontFamily, ...options });
  const stopListening = letTabLeave(view);
  alwaysIndent(view);
  // The cursor would drift from the letters if they were measured in the fallback font.
  void document.fonts.load(`12px ${fontFamily}`).then(editor.remeasureFonts, () => {});
  view.onDidDispose(() => {
    stopListening();
    stopTheme();
  });
  return view;
}

/** Monaco skips its rules for Enter on a line that it has not yet coloured, as after a quick edit or a jump. */
function alwaysIndent(view: editor.IStandaloneCodeEditor): void {
  view.onKeyDown(({ keyCode }) => {
    const [model, position] = [view.getModel(), view.getPosition()];
    if (keyCode === KeyCode.Enter && model && position) editor.colorizeModelLine(model, position.lineNumber);
  });
}

/** Tab indents, but right after an Escape that had nothing to close it moves the focus. */
function letTabLeave(view: editor.IStandaloneCodeEditor): () => void {
  const setLeaving = (tabFocusMode: boolean): void => {
    if (view.getRawOptions().tabFocusMode !== tabFocusMode) view.updateOptions({ tabFocusMode });
  };
  view.onKeyDown(({ keyCode }) => {
    if (keyCode !== KeyCode.Tab && keyCode !== KeyCode.Shift) setLeaving(false);
  });
  view.onDidBlurEditorText(() => setLeaving(false));
  // Monaco stops the keys that it has used, so only the others get this far.
  const onUnusedKey = ({ key }: KeyboardEvent): void => {
    if (key === 'Escape' && view.hasTextFocus()) setLeaving(true);
  };
  addEventListener('keydown', onUnusedKey);
  return () => removeEventListener('keydown', onUnusedKey);
}
