import { applyEdits, type TextEdit } from '@/lib/finding';
import { type CheckContext, checkRoutine } from '@/lib/routine/check';
import { planEdit } from '@/lib/routine/edit/plan';
import { NO_STEPS } from '@/lib/routine/read/routine';
import { editsBetween } from './edits-between';
import { History, type Moment } from './history';
import { isSameChoice, selectionAfter, selectionAt, withoutMissing } from './selection';
import type { DocumentState, RoutineDocument } from './state';

/** A text this long takes longer to check than a keystroke may, so its check waits for a pause. */
const LONG_TEXT = 200_000;
const PAUSE_MILLISECONDS = 300;

const BROKEN = 'The YAML cannot be read. Mend it in the text, or undo the last change.';
const READ_ONLY = 'You can read this routine. Changing it needs the author role.';

type Checked = Pick<DocumentState, 'text' | 'context' | 'findings' | 'good' | 'isBroken' | 'routine'>;

function check(text: string, context: CheckContext, last?: Checked): Checked {
  const { findings: all, routine, analysis } = checkRoutine(text, context);
  // Every routine starts with no steps. The canvas invites the first, and calls it no mistake.
  const findings = all.filter(({ message }) => message !== NO_STEPS);
  return {
    text,
    context,
    findings: last && JSON.stringify(findings) === JSON.stringify(last.findings) ? last.findings : findings,
    good: analysis ? { text, analysis } : last?.good,
    isBroken: !analysis,
    routine,
  };
}

export function createDocument(initial: {
  text: string;
  context: CheckContext;
  isReadOnly?: boolean;
}): RoutineDocument {
  const { isReadOnly = false } = initial;
  const history = new History();
  const listeners = new Set<() => void>();
  let { text } = initial;
  let state: DocumentState = {
    ...check(text, initial.context),
    selection: { steps: [], from: 'elsewhere' },
    canUndo: false,
    canRedo: false,
  };
  let timer: ReturnType<typeof setTimeout> | undefined;

  function update(changes: Partial<Pick<DocumentState, 'context' | 'selection' | 'pendingReveal'>>): void {
    const { context = state.context, selection = state.selection } = changes;
    const checked = text === state.text && context === state.context ? state : check(text, context, state);
    state = {
      ...checked,
      pendingReveal: text === state.text ? state.pendingReveal : undefined,
      ...changes,
      selection: withoutMissing(selection, checked.good?.analysis),
      canUndo: history.canUndo,
      canRedo: history.canRedo,
    };
  }

  function getState(): DocumentState {
    if (text !== state.text) update({});
    return state;
  }

  function publish(changes: Parameters<typeof update>[0] = {}): void {
    clearTimeout(timer);
    update(changes);
    for (const listener of [...listeners]) listener();
  }

  function edit(edits: TextEdit[], selection = state.selection, undoGroup?: string): boolean {
    const edited = applyEdits(text, edits);
    if (edited === text) return false;
    if (!isReadOnly) history.record({ text, selection: state.selection }, edits, selection, undoGroup);
    text = edited;
    return true;
  }

  function travelTo(moment: Moment | undefined): void {
    if (!moment) return;
    text = moment.text;
    const isSame = isSameChoice(moment.selection, state.selection);
    publish(isSame ? {} : { selection: { ...moment.selection, from: 'elsewhere' } });
  }

  return {
    isReadOnly,
    getState,
    getText: () => text,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    apply(intent, options) {
      if (isReadOnly) return READ_ONLY;
      if (getState().isBroken) return BROKEN;
      const plan = planEdit(text, intent);
      if (plan.refusal !== undefined) return plan.refusal;
      const selection = selectionAfter(state.selection, intent, plan.added);
      if (edit(plan.edits, selection, options?.undoGroup)) publish({ selection });
      return undefined;
    },
    applyEdits(edits) {
      if (!isReadOnly && edit(edits)) publish();
    },
    applyTyping(edits, undoGroup) {
      if (isReadOnly || !edit(edits, state.selection, undoGroup)) return;
      clearTimeout(timer);
      timer = setTimeout(() => publish(), text.length > LONG_TEXT ? PAUSE_MILLISECONDS : 0);
    },
    replaceText(replacement) {
      if (edit(editsBetween(text, replacement))) publish();
    },
    setContext(context) {
      if (context !== state.context) publish({ context });
    },
    select(selection) {
      const current = getState().selection;
      if (selection.from !== current.from || !isSameChoice(selection, current)) publish({ selection });
    },
    reveal(range) {
      const { good, isBroken, selection } = getState();
      publish({
        pendingReveal: range,
        selection: good && !isBroken ? selectionAt(good, range.start, 'elsewhere') : selection,
      });
    },
    endReveal: () => publish({ pendingReveal: undefined }),
    undo: () => travelTo(history.undo(text)),
    redo: () => travelTo(history.redo(text)),
    dispose() {
      clearTimeout(timer);
      listeners.clear();
    },
  };
}
