import { expect, test } from 'vitest';
import { decodeStart, previewOf } from './preview';

const preview = (text: string, type: string, isCut = false) =>
  previewOf(decodeStart(Buffer.from(text), isCut) ?? '', type, isCut);

test('CRLF, a BOM and Chinese text are read as clean text is', () => {
  const rows = [
    ['名字', 'note'],
    ['张三', 'a, "b"\nc'],
  ];
  expect(preview('\ufeff名字,note\r\n张三,"a, ""b""\r\nc"\r\n', 'text/csv')).toEqual({
    kind: 'table',
    rows,
    isCut: false,
  });
  expect(preview('\ufeff{"名":1}\r\n', 'application/json')).toMatchObject({ kind: 'json', value: { 名: 1 } });
  const diff =
    '--- a/一.txt\r\n+++ b/一.txt\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n--- a/二\r\n+++ /dev/null\r\n@@ -1 +0,0 @@\r\n-c\r\n';
  expect(preview(diff, 'text/x-diff')).toMatchObject({ kind: 'diff', files: [{ path: '一.txt' }, { path: '二' }] });
  expect(decodeStart(Buffer.from('\ufeff表', 'utf16le'), false)).toBe('表');
});

test('what is large is cut, and what is not its type is text', () => {
  const wide = preview(`${','.repeat(1_000)}\n`.repeat(250), 'text/csv');
  expect(wide.kind === 'table' && [wide.rows.length, wide.rows[0]?.length, wide.isCut]).toEqual([200, 40, true]);
  expect(preview('[1, 2', 'application/json', true)).toEqual({ kind: 'text', text: '[1, 2', isCut: true });
  expect(preview('<script>', 'text/html').kind).toBe('text');
  expect(decodeStart(Buffer.from('中文').subarray(0, 4), true)).toBe('中');
  expect(decodeStart(Buffer.from([0x1f, 0x8b, 0]), false)).toBeUndefined();
});
