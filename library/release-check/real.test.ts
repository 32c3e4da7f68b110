import { expect, test } from 'vitest';
import { installed } from '../testing/installed';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const manifest = (version, more = {}) =>
  json({ name: 'app', version, scripts: { lint: 'sh lint.sh', test: 'grep -q + src/sum.js' }, ...more });
const CLEAN = {
  'package.json': manifest('1.1.0'),
  'CHANGELOG.md': '# Changes\n\n## [1.1.0] - 2027-01-01\n\n- Sums.\n',
  'lint.sh': `[ "$1" = --fix ] && echo 'const sum = (a, b) => a + b;' > src/sum.js; ! grep -n var src/sum.js`,
  'src/sum.js': 'const sum = (a, b) => a + b;\n',
};

function repository(files = {}) {
  const project = installed('release-check', { ...CLEAN, ...files });
  project.commit();
  return project;
}

test('a clean release passes, and a failing test does not', async () => {
  const project = repository();
  expect(await project.run({ version: '1.1.0' })).toMatchObject({
    status: 'succeeded',
    heals: [],
    outputs: { tag: 'v1.1.0', to_commit: [] },
  });
  project.write({ 'src/sum.js': 'const sum = (a, b) => a - b;' });
  expect((await project.run({ version: '1.1.0' })).steps.test.status).toBe('failed');
});

test('versions and lint are repaired, and every other byte stays', async () => {
  const lock = (version) =>
    json({ version, packages: { '': { version }, 'node_modules/a': { version: '1.0.0' } } }).replaceAll('\n', '\r\n');
  const project = repository({
    'package.json': `\ufeff${manifest('1.0.0')}`,
    'package-lock.json': lock('1.0.0'),
    'CHANGELOG.md': '\ufeff## [Unreleased]\r\n\r\n- 求和\r\n',
    'src/sum.js': 'var sum = (a, b) => a + b;\n',
  });
  const report = await project.run({ version: '1.1.0' });
  expect(report.log).toContain('package-lock.json:5: It does not name 1.1.0. Change "1.0.0" to "1.1.0".');
  expect(report.outputs.to_commit).toEqual(['CHANGELOG.md', 'package-lock.json', 'package.json', 'src/sum.js']);
  expect(project.read('package.json')).toBe(`\ufeff${manifest('1.1.0')}`);
  expect(project.read('package-lock.json')).toBe(lock('1.1.0'));
  expect(project.read('CHANGELOG.md')).toMatch(/^\ufeff## 1\.1\.0 - \d{4}-\d\d-\d\d\r\n\r\n- 求和\r\n$/);
});

test('what needs a person fails the check, by file and line, before anything is changed', async () => {
  const project = repository({
    'package.json': manifest('1.0.0', { dependencies: { kit: 'file:../kit' } }),
    'CHANGELOG.md': '# Changes\n\n## Unreleased\n\n### Added\n\n## 1.0.0\n\n- First.\n',
    'src/购物车.js': `one\n${'<'.repeat(7)} HEAD\n`,
    'src/sum.test.js': "\n\n  it.only('adds', () => {});\n",
  });
  project.git('tag', 'v1.1.0');
  const { status, steps } = await project.run({ version: '1.1.0' });
  expect(status).toBe('failed');
  expect(steps.inspect.output.findings.map(({ file, line, change }) => `${file}:${line} ${change}`)).toEqual([
    'package.json:9 Depend on a published version.',
    'package.json:3 Release a later version.',
    'CHANGELOG.md:3 Write them under the heading "## Unreleased".',
    'src/购物车.js:2 Finish the merge, and remove the markers.',
    'src/sum.test.js:3 Remove ".only".',
  ]);
  expect((await project.run({ version: '0.9.0' })).error.message).toContain('later than 0.9.0');
  expect(project.git('status', '--short')).toBe('');
});
