import { editor, MarkerSeverity } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { isShortcut } from '@/components/ui/shortcuts';
import type { TestProblem, TestResult } from '@/lib/routine-tests/result';
import { editsBetween } from '../document/edits-between';
import { createEditor } from '../text/create-editor';
import { LANGUAGE, rangeIn } from '../text/monaco';

export interface TestEditorProps {
  text: string;
  isReadOnly: boolean;
  /** Of the text that was last run, which typing may have left behind. */
  checked: { text: string; tests: TestResult[] } | undefined;
  /** A new object each time that a line is to be shown. */
  reveal: { line: number } | undefined;
  onChange: (text: string) => void;
  onSave: () => void;
}

const textOf = (model: editor.ITextModel): string => model.getValue(editor.EndOfLinePreference.TextDefined, true);

export function TestEditor({ text, isReadOnly, checked, reveal, onChange, onSave }: TestEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();
  const change = useEffectEvent(onChange);
  const save = useEffectEvent(onSave);
  const currentText = useEffectEvent(() => text);
  /** What was typed comes back as `text`, and must not then undo what was typed since. */
  const typed = useRef<string[]>([]);
  const isWriting = useRef(false);

  useEffect(() => {
    if (!container.current) return;
    const model = editor.createModel(currentText(), LANGUAGE);
    const ariaLabel = 'Test file. To leave, press Escape and then Tab.';
    const view = createEditor(container.current, { model, ariaLabel, readOnly: isReadOnly });
    model.onDidChangeContent(() => {
      if (isWriting.current) return;
      typed.current.push(textOf(model));
      change(textOf(model));
    });
    view.onKeyDown((event) => {
      if (!isShortcut('save', event.browserEvent)) return;
      // This also keeps the key from saving the routine.
      event.preventDefault();
      save();
    });
    setView(view);
    return () => {
      view.dispose();
      model.dispose();
    };
  }, [isReadOnly]);

  useEffect(() => {
    const model = view?.getModel();
    const echo = typed.current.lastIndexOf(text);
    typed.current = echo === -1 ? [] : typed.current.slice(echo + 1);
    if (!model || echo !== -1 || textOf(model) === text) return;
    const edits = editsBetween(model.getValue(editor.EndOfLinePreference.TextDefined), text.replace(/^\ufeff/, ''));
    // As edits, so that the view stays where it is and Undo takes them back.
    isWriting.current = true;
    model.pushStackElement();
    model.pushEditOperations(
      null,
      edits.map((edit) => ({ range: rangeIn(model, edit), text: edit.text })),
      () => null,
    );
    model.pushStackElement();
    // Only a whole new value brings other line ends or a byte order mark.
    if (textOf(model) !== text) model.setValue(text);
    isWriting.current = false;
  }, [view, text]);

  useEffect(() => {
    const model = view?.getModel();
    if (!model || checked?.text !== text) return;
    const marker = ({ line, column, message }: TestProblem, severity: MarkerSeverity): editor.IMarkerData => ({
      ...{ startLineNumber: line, startColumn: column, endLineNumber: line, message, severity },
      endColumn: model.getLineMaxColumn(Math.min(line, model.getLineCount())),
    });
    const markers = checked.tests.flatMap(({ problems, warnings }) => [
      ...problems.map((problem) => marker(problem, MarkerSeverity.Error)),
      ...warnings.map((warning) => marker(warning, MarkerSeverity.Warning)),
    ]);
    editor.setModelMarkers(model, LANGUAGE, markers);
  }, [view, checked, text]);

  useEffect(() => {
    if (!view || !reveal) return;
    view.setPosition({ lineNumber: reveal.line, column: 1 });
    view.revealLineNearTop(reveal.line, editor.ScrollType.Immediate);
    view.focus();
  }, [view, reveal]);

  return <div ref={container} className="absolute inset-0 font-mono" />;
}
