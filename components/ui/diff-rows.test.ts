import { expect, test } from 'vitest';
import { compareTexts, hunksOfPatch, wordsOf } from './diff-rows';

const numbered = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');
const sketch = (row) => (row.kind === 'fold' ? `…${row.rows.length}` : `${row.before ?? '+'}/${row.after ?? '-'}`);

test('changes stand among three lines of context, with the rest folded', () => {
  const after = numbered.replace('line 1\n', 'new\nline 1\n').replace('line 14\n', 'row 14\n');
  const { rows, added, removed } = compareTexts(numbered, after);
  expect(rows.map(sketch).join(' ')).toBe('+/1 1/2 2/3 3/4 …7 11/12 12/13 13/14 14/- +/15 15/16 16/17 17/18 …3');
  expect([added, removed]).toEqual([2, 1]);
});

test('a rewritten line marks the words that differ', () => {
  const { rows } = compareTexts('  retries: 3 # 步\n', '  retries: 5 # 步\n');
  const marked = rows.map((row) => wordsOf(row).map(({ value, isChanged }) => (isChanged ? `[${value}]` : value)));
  expect(marked.map((parts) => parts.join(''))).toEqual(['  retries: [3] # 步', '  retries: [5] # 步']);
});

test('differences that cannot be seen are told, and mark no line', () => {
  expect(compareTexts('a\nb\n', '\uFEFFa\r\nb')).toMatchObject({
    added: 0,
    removed: 0,
    notes: ['Line ends change from LF to CRLF.', 'A byte order mark is added.', 'The last line end is removed.'],
  });
});

test('a patch is read with its line numbers, though it has CRLF and was cut short', () => {
  const patch =
    '--- a\n+++ b\n@@ -3,2 +3,2 @@\n same\r\n--- old\r\n+新\r\n\\ No newline at end of file\n@@ -9 +9,5 @@\n+more';
  expect(hunksOfPatch(patch)).toEqual([
    [
      { kind: 'same', text: 'same', before: 3, after: 3 },
      { kind: 'removed', text: '-- old', before: 4, counterpart: '新' },
      { kind: 'added', text: '新', after: 4, counterpart: '-- old' },
    ],
    [{ kind: 'added', text: 'more', after: 9 }],
  ]);
});
