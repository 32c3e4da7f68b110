import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rest } from '@/server/api/rest/rest';
import { PACKAGE_DIR } from '@/server/platform/package';
import { testWorkspace } from './testing/workspace';

const page = (name) => readFileSync(join(PACKAGE_DIR, 'docs', name), 'utf8');

test('the manual names every command and option that --help does', async () => {
  const workspace = await testWorkspace({}, { storage: false });
  async function namesUnder(words) {
    const { stdout } = await workspace.run([...words, '--help']);
    const [options, commands = ''] = stdout.split('\nCommands:\n');
    const children = commands.match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [];
    const below = await Promise.all(children.map((child) => namesUnder([...words, child])));
    return [...(children.length > 0 ? [] : [words.join(' ')]), ...options.match(/--[a-z-]+/g), ...below.flat()];
  }
  const names = await namesUnder([]);
  expect(names).toEqual(expect.arrayContaining(['token revoke', '--env-file']));
  const manual = page('command-line.md');
  expect(names.filter((name) => !new RegExp(`\`${name}[ \`]`).test(manual))).toEqual([]);
});

test('the API page names every route', () => {
  for (const { method, path } of rest.routes) {
    expect(page('api.md')).toContain(
      `\`${method} /api/v1${path.replace(/:(\w+)(?:\{.*\})?/g, (_, name) => name.toUpperCase())}\``,
    );
  }
});
