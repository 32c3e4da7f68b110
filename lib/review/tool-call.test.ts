import { expect, test } from 'vitest';
import { partsOfCall } from './tool-call';

test('shows an edit as a diff, with every other input beside it', () => {
  const input = { file_path: 'a.js', old_string: 'one\n二\nthree', new_string: 'one\n2\nthree', replace_all: true };
  expect(partsOfCall('Edit', input)).toEqual([
    { label: 'File', text: 'a.js' },
    { label: 'replace_all', text: 'true' },
    { label: 'Change', text: '  one\n- 二\n+ 2\n  three', isDiff: true },
  ]);
});

test('spells out the characters that could hide a part of a command', () => {
  expect(partsOfCall('Bash', { command: 'echo a\r\x1b[2Kecho \u202eb\n\tls' })).toEqual([
    { label: 'Command', text: 'echo a\\u{d}\\u{1b}[2Kecho \\u{202e}b\n\tls' },
  ]);
});
