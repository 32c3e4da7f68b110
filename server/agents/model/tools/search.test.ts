import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusal, workspace } from './testing/workspace';

test('Glob and Grep honour .gitignore at every level, and the guard for every match', async () => {
  const names =
    'a.ts a.log keep.log .ci/run src/b.ts src/b.log src/made/c.ts src/private.ts deps/x/d.ts .git/e.ts 文/件.ts mine';
  const { dir, text, use } = workspace({
    ...Object.fromEntries(names.split(' ').map((name) => [name, 'needle'])),
    '.gitignore': '\uFEFF*.log\r\n!keep.log\r\n/deps/\r\n',
    'src/.gitignore': 'made\n!b.log',
    '.git/info/exclude': 'mine',
  });
  symlinkSync('src/private.ts', join(dir, 'link.ts'));
  symlinkSync('.', join(dir, 'loop'));
  expect(await text('Grep', { pattern: 'needle' })).toBe('.ci/run\na.ts\nkeep.log\nsrc/b.log\nsrc/b.ts\n文/件.ts');
  expect(await text('Grep', { pattern: 'needle', path: 'src', glob: '!*.log' })).toBe('src/b.ts');
  expect(await text('Grep', { pattern: 'needle', path: 'deps', type: 'typescript' })).toBe('deps/x/d.ts');
  expect(await text('Glob', { pattern: '**/*.ts' })).toBe('a.ts\nsrc/b.ts\n文/件.ts');
  expect(await text('Glob', { pattern: '*.{ts,log}' })).toBe('a.ts\nkeep.log');
  expect(await text('Glob', { pattern: `${dir}/src/**/*.ts` })).toBe('src/b.ts');
  expect(await text('Glob', { pattern: 'a.ts' })).toBe('a.ts');
  expect(await use('Grep', { pattern: 'n', path: 'src/private.ts' })).toEqual(refusal('Not yours'));
});

test('Grep gives lines, context, counts and pages', async () => {
  const { text } = workspace({ a: '\uFEFFHit 1\r\nb\r\nc\r\nd\r\nhit 二\r\nf\r\n', b: 'hit\n' });
  const content = (input) => text('Grep', { output_mode: 'content', ...input });
  expect(await content({ pattern: '^hit .$', '-i': true, '-C': 1 })).toBe(
    'a:1:Hit 1\na-2-b\n--\na-4-d\na:5:hit 二\na-6-f',
  );
  expect(await content({ pattern: 'c.d', multiline: true, '-n': false })).toBe('a:c\na:d');
  expect(await content({ pattern: 'c\\sd' })).toBe('No matches.');
  expect(await content({ pattern: '.', offset: 1, head_limit: 2 })).toMatch(/^a:2:b\na:3:c\n.*offset 3/);
  expect(await text('Grep', { pattern: '(?i)hit', output_mode: 'count' })).toBe('a:2\nb:1');
});

test('Grep stays bounded on long lines, binaries, pipes, huge files and patterns that would backtrack', async () => {
  const { dir, text, use } = workspace({ long: `${'a'.repeat(200_000)}!`, binary: 'aaa!\0', huge: 'a'.repeat(9_000) });
  truncateSync(join(dir, 'huge'), 2 ** 33);
  execFileSync('mkfifo', [join(dir, 'pipe')]);
  expect(await text('Grep', { pattern: 'a!', output_mode: 'content' })).toMatch(
    /^\[huge was not searched: it is larger than 64 MB.\]\nlong:1:a{2000}… \[line cut\]$/,
  );
  expect(await text('Grep', { pattern: '^(a+)+$', path: 'long' })).toBe('No matches.');
  expect(await text('Grep', { pattern: 'a', path: 'pipe' })).toContain('it is a pipe');
  expect(await use('Grep', { pattern: 'f(' })).toEqual(refusal('The pattern is not valid'));
});

test('a glob that runs away ends with its call', async () => {
  const { use } = workspace({ ['a'.repeat(200)]: '' }, { signal: AbortSignal.timeout(300) });
  await expect(use('Glob', { pattern: `${'*a'.repeat(20)}*b` })).rejects.toThrow(/timeout/);
});
