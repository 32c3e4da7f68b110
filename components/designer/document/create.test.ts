import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { applyEdits } from '@/lib/finding';
import { createDocument } from './create';
import { editsBetween } from './edits-between';

const TEXT =
  '\ufeff# 注释\r\nagents: [{ name: judge }]\nworkflow:\r\n  - step: a\n    agent: set\r\n  - step: b\r\n    agent: set\r\n';

function open(text = TEXT) {
  const document = createDocument({ text, context: { file: 'routines/r.yaml', agents: new Map() } });
  onTestFinished(document.dispose);
  const type = (old: string, typed: string, group: string): void => {
    const start = document.getText().indexOf(old);
    document.applyTyping([{ start, end: start + old.length, text: typed }], group);
  };
  return { document, type, state: document.getState };
}

const describing = (value: string) => ({ type: 'set', owner: { step: 'b' }, path: ['description'], value }) as const;

test('gestures, typing and a change on disk are one history, back to the very bytes', () => {
  const { document, type, state } = open();
  const texts = [state().text];
  for (const change of [
    () => document.apply({ type: 'connect', from: 'a', to: 'b' }),
    () => [type('注释', '注', 'word'), type('注', '注意', 'word')],
    () => ['x', 'xy'].map((value) => document.apply(describing(value), { undoGroup: 'field' })),
    () => document.replaceText(state().text.replaceAll('\r', '').slice(1)),
  ]) {
    change();
    texts.push(state().text);
  }
  expect(new Set(texts).size).toBe(5);
  for (const text of texts.toReversed().slice(1)) {
    document.undo();
    expect(state().text).toBe(text);
  }
  expect(state()).toMatchObject({ text: TEXT, canUndo: false, canRedo: true });
  for (const text of texts.slice(1)) {
    document.redo();
    expect(state().text).toBe(text);
  }
});

test('an undo closes its group, and a new edit ends what could be redone', () => {
  const { document, state } = open();
  document.apply(describing('x'), { undoGroup: 'field' });
  document.undo();
  document.redo();
  document.apply(describing('xy'), { undoGroup: 'field' });
  document.undo();
  expect(state().text).toContain('description: x\r');
  document.apply(describing('z'));
  expect(state().canRedo).toBe(false);
});

test('what changes nothing, or is refused, leaves no trace', () => {
  const { document, state } = open();
  const before = state();
  document.replaceText(TEXT);
  document.undo();
  expect(document.apply({ type: 'rename-step', from: 'a', to: 'b' })).toEqual(expect.any(String));
  expect(state()).toBe(before);
});

test('while the text is broken the last good one stays, and gestures are refused', () => {
  const { document, type, state } = open();
  document.select({ steps: ['a'], from: 'canvas' });
  const { good, selection } = state();
  type('step: a', 'step: [a', 'word');
  expect(state()).toMatchObject({ isBroken: true, routine: undefined, findings: [{ code: 'yaml' }] });
  expect(state().good).toBe(good);
  expect(state().selection).toBe(selection);
  expect(document.apply({ type: 'delete-steps', ids: ['b'] })).toContain('cannot be read');
});

test('the selection follows a rename, drops what is gone, and comes back with an undo', () => {
  const { document, state } = open();
  document.apply({ type: 'rename-step', from: 'a', to: 'first' });
  expect(state().selection.steps).toEqual(['first']);
  document.select({ steps: ['first', 'b'], from: 'canvas' });
  document.apply({ type: 'delete-steps', ids: ['first'] });
  expect(state().selection.steps).toEqual(['b']);
  document.undo();
  expect(state().selection.steps).toEqual(['first', 'b']);
  document.select({ steps: [], agent: 'judge', from: 'elsewhere' });
  document.apply({ type: 'rename-agent', from: 'judge', to: 'critic' });
  expect(state().selection.agent).toBe('critic');
});

test('a burst of typing is checked once, and a save in the midst of it misses nothing', async () => {
  const { document, type, state } = open();
  const listener = vi.fn();
  document.subscribe(listener);
  const { findings } = state();
  type('注释', 'one', 'word');
  type('one', 'two', 'word');
  expect(state().text).toContain('# two');
  const { good } = state();
  await vi.waitFor(() => expect(listener).toHaveBeenCalledOnce());
  expect(state().good).toBe(good);
  expect(state().findings).toBe(findings);
});

test('a new context is checked against', () => {
  const { document, state } = open('workflow: [{ step: a, agent: set, inputs: { a: "{{ config.on }}" } }]');
  document.setContext({ ...state().context, config: { off: true } });
  expect(state()).toMatchObject({ findings: [{ code: 'unknown-field' }], canUndo: false });
});

test('a reveal selects its step, and waits for the text view until the text changes', () => {
  const { document, type, state } = open();
  const range = { start: TEXT.indexOf('- step: b'), end: TEXT.length };
  document.reveal(range);
  document.setContext({ ...state().context });
  expect(state()).toMatchObject({ pendingReveal: range, selection: { steps: ['b'] } });
  type('注释', '', 'word');
  expect(state().pendingReveal).toBeUndefined();
});

test('the edits between two texts give the second, in whole characters, and leave alone what lies between', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '🚀', '🚁', '\u{1F280}'), maxLength: 30 });
  const property = fc.property(text, text, (before, after) => {
    const edits = editsBetween(before, after);
    expect(applyEdits(before, edits)).toBe(after);
    expect(edits.filter((edit) => !edit.text.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(editsBetween('x: old\nkeep\ny: old\n', 'x: new\nkeep\ny: new\n')).toEqual([
    { start: 3, end: 6, text: 'new' },
    { start: 15, end: 18, text: 'new' },
  ]);
});

test('a routine with no steps yet has no problem, and cannot run', () => {
  const blank = createDocument({ text: 'workflow: []\n', context: { file: 'routines/new.yaml', agents: new Map() } });
  expect(blank.getState()).toMatchObject({ findings: [], routine: undefined, isBroken: false });
});

test('a read-only document takes no edit, and follows its file for good', () => {
  const text = 'workflow:\n  - { step: a, agent: set }\n';
  const document = createDocument({ text, context: { file: 'routines/a.yaml', agents: new Map() }, isReadOnly: true });
  const edits = [{ start: 0, end: 0, text: '# note\n' }];
  expect(document.apply({ type: 'delete-steps', ids: ['a'] })).toContain('author role');
  document.applyEdits(edits);
  document.applyTyping(edits, 'typing');
  expect(document.getText()).toBe(text);

  document.replaceText(`# saved by another\n${text}`);
  document.undo();
  expect(document.getText()).toContain('saved by another');
});
