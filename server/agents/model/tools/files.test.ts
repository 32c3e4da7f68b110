import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SECRET } from '../../testing/call';
import { unifiedDiff } from './patch';
import { refusal, workspace } from './testing/workspace';

test('Read shows the same lines whatever the encoding and line ends', async () => {
  const files = {
    plain: 'one\n你好\n',
    windows: '\uFEFFone\r\n你好\r\n',
    unended: 'one\n你好',
    wide: Buffer.from('\uFEFFone\r\n你好', 'utf16le'),
  };
  const { text } = workspace(files);
  for (const file_path of Object.keys(files)) expect(await text('Read', { file_path })).toBe('1\tone\n2\t你好');
  const latin = workspace({ latin: Buffer.from('café', 'latin1') });
  expect(await latin.text('Read', { file_path: 'latin' })).toContain('another encoding');
});

test('Read pages through a long file with no gap', async () => {
  const lines = Array.from({ length: 9_000 }, (_, n) => `第 ${n + 1} 行${'。'.repeat(n % 40)}`);
  const { text } = workspace({ long: lines.join('\n'), empty: '' });
  const seen = [];
  for (let offset = 1; offset; ) {
    const [page, note = ''] = (await text('Read', { file_path: 'long', offset })).split('\n\n');
    seen.push(...page.split('\n'));
    offset = Number(/offset (\d+)/.exec(note)?.[1]);
  }
  expect(seen).toEqual(lines.map((line, n) => `${n + 1}\t${line}`));
  expect(await text('Read', { file_path: 'long', offset: 2, limit: 1 })).toMatch(/^2\t第 2 行。\n\n.*offset 3/);
  expect(await text('Read', { file_path: 'long', offset: 9_001 })).toBe('[The file ends at line 9000.]');
  expect(await text('Read', { file_path: 'empty' })).toBe('[The file is empty.]');
});

test('Read stays bounded, and cuts no secret in half', async () => {
  const { dir, use, text } = workspace({
    line: `${'x'.repeat(1_990)}${SECRET}${'y'.repeat(3_000_000)}\nnext`,
    huge: 'a line\n'.repeat(5_000),
    binary: Buffer.from([1, 0, 2]),
    'private/key': 'k',
  });
  truncateSync(join(dir, 'huge'), 2 ** 33);
  execFileSync('mkfifo', [join(dir, 'pipe')]);
  symlinkSync('private/key', join(dir, 'link'));
  expect(await text('Read', { file_path: 'line' })).toMatch(/^1\tx{1990}«secret:TO… \[line cut\]\n2\tnext$/);
  expect(await text('Read', { file_path: 'huge' })).toContain('offset 2001');
  const faults = {
    binary: 'binary',
    pipe: 'pipe',
    '.': 'folder',
    gone: 'no file gone',
    link: 'Not yours',
    'a\0': 'U+0000',
  };
  for (const [file_path, words] of Object.entries(faults))
    expect(await use('Read', { file_path })).toEqual(refusal(words));
});

test('Edit keeps CRLF, the BOM, the mode and a link, and takes $& as text', async () => {
  const { dir, use, read } = workspace({ 'run.sh': '\uFEFFone\r\n二\r\nthree\r\n' });
  chmodSync(join(dir, 'run.sh'), 0o751);
  symlinkSync('run.sh', join(dir, 'link'));
  const result = await use('Edit', { file_path: 'link', old_string: 'one\n二', new_string: "$& $1 $'\n二\n2" });
  expect(read('run.sh')).toBe("\uFEFF$& $1 $'\r\n二\r\n2\r\nthree\r\n");
  expect(statSync(join(dir, 'run.sh')).mode & 0o777).toBe(0o751);
  expect(lstatSync(join(dir, 'link')).isSymbolicLink()).toBe(true);
  expect(readdirSync(dir)).toEqual(['link', 'run.sh']);
  expect(result.diffs).toEqual([{ path: 'run.sh', patch: expect.stringContaining('@@ -1,3 +1,4 @@') }]);
  expect(result.text).toContain('\n+2\n');
});

test('Edit leaves mixed line ends as they are', async () => {
  const { use, read } = workspace({ mixed: 'a\r\nx\nb\nx\r\nx' });
  await use('Edit', { file_path: 'mixed', old_string: 'x', new_string: '1\n2', replace_all: true });
  expect(read('mixed')).toBe('a\r\n1\n2\nb\n1\r\n2\r\n1\r\n2');
});

test('Edit and Write refuse what they cannot do well, and change nothing', async () => {
  const latin = Buffer.from('café x', 'latin1');
  const { dir, use, read } = workspace({ twice: 'x x', latin, private: 'x', many: 'x'.repeat(100_000) });
  const edit = (file_path, old_string, new_string = 'y', replace_all = false) =>
    use('Edit', { file_path, old_string, new_string, replace_all });
  expect(await edit('twice', 'x')).toEqual(refusal('occurs 2 times'));
  expect(await edit('twice', 'z')).toEqual(refusal('is not in twice'));
  expect(await edit('twice', '')).toEqual(refusal('is empty'));
  expect(await edit('twice', 'x x', '\ud83d')).toEqual(refusal('surrogate'));
  expect(await edit('many', 'x', 'y'.repeat(100_000), true)).toEqual(refusal('16 MB'));
  expect(await edit('latin', 'x')).toEqual(refusal('not UTF-8'));
  expect(await edit('private', 'x')).toEqual(refusal('Not yours'));
  expect(await use('Write', { file_path: 'latin', content: 'y' })).toEqual(refusal('not UTF-8'));
  expect(await use('Write', { file_path: 'private', content: 'y' })).toEqual(refusal('Not yours'));
  expect([read('twice'), read('private'), readFileSync(join(dir, 'latin'))]).toEqual(['x x', 'x', latin]);
});

test('Write makes folders, and a replaced file keeps its style', async () => {
  const { use, read } = workspace({ windows: '\uFEFFa\r\nb\r\n' });
  const { diffs } = await use('Write', { file_path: 'new/deep/file', content: '好\n' });
  expect(diffs[0].patch).toBe('--- /dev/null\n+++ b/new/deep/file\n@@ -0,0 +1,1 @@\n+好\n');
  await use('Write', { file_path: 'windows', content: 'a\nc\n' });
  expect([read('new/deep/file'), read('windows')]).toEqual(['好\n', '\uFEFFa\r\nc\r\n']);
});

test('a diff turns the old text into the new', () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', '\n', 'd'), { size: 'medium' }).map((all) => all.join(''));
  fc.assert(
    fc.property(text, text, text, text, (a, b, c, d) => {
      expect(applyPatch(a + b + c, unifiedDiff('f', a + b + c, d + b + a))).toBe(d + b + a);
    }),
    { seed: 1 },
  );
});

test('Skill fills in arguments', async () => {
  const body = 'Fix $0 in $ARGUMENTS[1] for $5 ($ARGUMENTS).';
  const skills = [{ name: 'fix', description: 'Fixes.', body, folder: '.claude/skills/fix' }];
  const { use, text } = workspace({}, { models: { skills } });
  expect(await text('Skill', { skill: 'fix', args: '"a $1" b' })).toContain(
    '.claude/skills/fix.\n\nFix a $1 in b for $5 ("a $1" b).',
  );
  expect(await use('Skill', { skill: 'other' })).toEqual(refusal('There are: fix.'));
});
