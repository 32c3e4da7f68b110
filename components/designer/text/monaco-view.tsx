import { editor, KeyCode } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useRef } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { Binding } from './binding';
import { registerProviders } from './providers';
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

export function MonacoView(): ReactNode {
  const document = useDocument();
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!container.current) return;
    const stopTheme = followTheme();
    const { fontFamily } = getComputedStyle(container.current);
    const view = editor.create(container.current, { ...OPTIONS, fontFamily, readOnly: document.isReadOnly });
    const binding = new Binding(view, document);
    const providers = registerProviders(document, binding);
    const stopListening = letTabLeave(view);
    // The cursor would drift from the letters if they were measured in the fallback font.
    void window.document.fonts.load(`12px ${fontFamily}`).then(editor.remeasureFonts, () => {});
    return () => {
      view.dispose();
      for (const part of [...providers, binding]) part.dispose();
      stopListening();
      stopTheme();
    };
  }, [document]);

  return <div ref={container} className="size-full font-mono" />;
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
