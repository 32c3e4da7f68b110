import { expect, test } from 'vitest';
import { isShortcut, SHORTCUT_GROUPS, withKeys } from './shortcuts';

const NONE = { metaKey: false, ctrlKey: false, altKey: false, shiftKey: false };

test.each([
  ['undo', { key: 'z', ctrlKey: true }, true],
  ['undo', { key: 'z', metaKey: true }, true],
  ['undo', { key: 'Z', ctrlKey: true, shiftKey: true }, false],
  ['redo', { key: 'Z', ctrlKey: true, shiftKey: true }, true],
  ['redo', { key: 'y', ctrlKey: true }, true],
  ['run', { key: 'R' }, true],
  ['run', { key: 'r', ctrlKey: true }, false],
  ['run', { key: 'r', altKey: true }, false],
  ['search', { key: '/', shiftKey: true }, true],
  ['zoomIn', { key: '+', shiftKey: true }, true],
  ['zoomIn', { key: '+', ctrlKey: true }, false],
])('%s by %o: %s', (shortcut, keystroke, expected) => {
  expect(isShortcut(shortcut, { ...NONE, ...keystroke })).toBe(expected);
});

test('a sequence needs all of its keys, and its last is no shortcut by itself', () => {
  const [g, r] = [
    { ...NONE, key: 'g' },
    { ...NONE, key: 'r' },
  ];
  expect([isShortcut('toRoutines', g, r), isShortcut('toRoutines', r), isShortcut('run', g, r)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(withKeys('Routines', 'toRoutines')).toBe('Routines (G then R)');
});

test('no name is used twice, and no keys twice in a group', () => {
  const groups = Object.values(SHORTCUT_GROUPS);
  const keys = groups.map((group) => Object.values(group).flatMap(([, ...chords]) => chords));
  for (const list of [groups.flatMap(Object.keys), ...keys]) expect([...new Set(list)]).toEqual(list);
});
