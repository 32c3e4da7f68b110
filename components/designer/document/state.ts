import type { Finding, Range, TextEdit } from '@/lib/finding';
import type { Analysis, CheckContext } from '@/lib/routine/check';
import type { Intent } from '@/lib/routine/edit/intent';
import type { Routine } from '@/lib/routine/model';

export type { Analysis };

export interface Selection {
  /** With no step and no agent, the routine itself is selected. */
  steps: string[];
  /** One of the routine's own agents. */
  agent?: string;
  /** The view in which the user chose it. The others bring it into sight. */
  from: 'canvas' | 'text' | 'elsewhere';
}

/** Replaced on every change. Its parts keep their identity while they stay the same. */
export interface DocumentState {
  /** Every character of the file, its byte order mark and line ends included. */
  text: string;
  context: CheckContext;
  findings: Finding[];
  /** The last text that was a YAML map, and what it says. Absent if there has been none. */
  good?: { text: string; analysis: Analysis };
  /** The text is not `good.text` and does not parse, so the canvas and the panels are read-only. */
  isBroken: boolean;
  /** Only while the text has no error. */
  routine?: Routine;
  selection: Selection;
  /** What `reveal` asked for, until the text view has shown it. A page that hides that view brings it up. */
  pendingReveal?: Range;
  canUndo: boolean;
  canRedo: boolean;
}

/** A routine being edited. Its text is the only truth: every view derives from it, and every gesture edits it. */
export interface RoutineDocument {
  /** The person may only look. Nothing but `replaceText` changes it, and that cannot be undone. */
  readonly isReadOnly: boolean;
  getState(): DocumentState;
  subscribe(listener: () => void): () => void;
  /**
   * Returns the reason if it is refused. Steps that it adds or renames become the selection.
   * Consecutive intents with the same `undoGroup`, such as keystrokes in one field, are undone together.
   */
  apply(intent: Intent, options?: { undoGroup?: string }): string | undefined;
  /** For a finding's fix. */
  applyEdits(edits: TextEdit[]): void;
  /** For the text view. Listeners hear of it a moment later, so that the check does not hold up the keystroke. */
  applyTyping(edits: TextEdit[], undoGroup: string): void;
  /** The same as the state's `text`, without the cost of checking what was just typed. */
  getText(): string;
  /** For a restored version, or the file's change on disk. It can be undone, and moves the cursor no more than it must. */
  replaceText(text: string): void;
  setContext(context: CheckContext): void;
  select(selection: Selection): void;
  /** Shows this part of the text, and puts the cursor there. */
  reveal(range: Range): void;
  /** The text view has shown `pendingReveal`. */
  endReveal(): void;
  undo(): void;
  redo(): void;
  dispose(): void;
}
