import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockFile, placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

// The pipeline's routines share a few test files, since each file pays for loading the engine.

test('pr-description-check: a full description passes, and an untouched template does not', async () => {
  const { run } = installed('pr-description-check');
  const good = await run({
    title: '添加搜索',
    body: '## Summary\r\n添加搜索。\r\n## Testing\r\n### Unit\r\nRan them.',
  });
  expect(good.outputs).toEqual({ passed: true, checked: 4, findings: [] });

  const body = `## Summary\n${TOKEN}\n## Testing\n<!-- How was\nit tested? -->\n- [ ] Tests pass`;
  const bad = await run({ title: 'WIP: search', body, require_issue: true, enforce: false });
  expect(bad.outputs.passed).toBe(false);
  expect(placesIn(bad)).toEqual([
    'title:1 unfinished',
    'description:2 secret',
    'description:3 empty-section',
    'description:1 no-issue',
    'description:6 open-task',
  ]);
  expect(JSON.stringify(bad.outputs) + bad.log).not.toContain(TOKEN);
});

test('security-audit: a clean repository passes, and a planted token fails it without being shown', async () => {
  const { run, commit, write } = installed('security-audit', {
    'src/app.js': 'export const token = process.env.TOKEN;\n',
  });
  commit();
  expect((await run()).outputs).toMatchObject({ passed: true, findings: [] });

  write({ 'src/密钥.js': `// 配置\r\nconst token = '${TOKEN}';\r\n` });
  const bad = await run();
  expect(bad.status).toBe('failed');
  expect(bad.error.message).toContain('src/密钥.js:2: This looks like a GitHub token. Revoke it');
  expect(JSON.stringify(bad)).not.toContain(TOKEN);
});

test('security-audit: config adds, drops and narrows rules, and a slip in it is an error', async () => {
  const rule = '{ id: md5, pattern: md5, files: ["src/**"], message: Broken., change: Use SHA-256. }';
  const { run, commit, write } = installed('security-audit', {
    'routinely.yaml': `config: { security_audit: { ignore: ["fixtures/**"], disable: [eval], rules: [${rule}] } }`,
    'src/a.js': 'eval(x);\nmd5(x);\nmd5(y); // audit-allow: md5\n',
    'fixtures/key': TOKEN,
    '.env': 'A=1',
  });
  commit();
  expect(placesIn(await run({ enforce: false }))).toEqual(['.env:1 key-file', 'src/a.js:2 md5']);
  write({ 'routinely.yaml': 'config: { security_audit: { ignor: [] } }' });
  expect((await run()).log).toContain('"config.security_audit.ignor" is not expected. Did you mean "ignore"?');
});

test('config-validator: sound settings pass, and each planted fault is found on its line', async () => {
  const { run, commit, write } = installed('config-validator', {
    'config/schema.json': '{ "properties": { "db": { "properties": { "port": { "type": "integer" } } } } }',
    'config/dev.json': '\uFEFF{\r\n\t"db": { "port": 1, "password": "${DB_PASSWORD}" }\r\n}',
    'config/prod.yaml': 'db:\n  port: 2\n  password: !secret DB_PASSWORD\n',
  });
  commit();
  const inputs = { schema: 'config/schema.json', same_keys: true, enforce: false };
  expect((await run(inputs)).outputs).toEqual({ passed: true, checked: 2, findings: [] });

  write({
    'config/dev.json': '{\n"db": { "port": 1,\n"password": "CHANGEME", }\n}',
    'config/prod.yaml': `db:\n  port: 2\n  port: many\n  password: ${TOKEN}\n`,
    'config/test.yml': '# Tests\ndb: { port: 3 }\n',
  });
  const bad = await run(inputs);
  expect(placesIn(bad)).toEqual([
    'config/dev.json:3 syntax',
    'config/prod.yaml:3 syntax',
    'config/dev.json:3 placeholder',
    'config/prod.yaml:4 secret',
    'config/prod.yaml:2 schema',
    'config/test.yml:2 missing-key',
  ]);
  expect(JSON.stringify(bad)).not.toContain(TOKEN);
  expect((await run({ files: ['settings/**'] })).status).toBe('failed');
});

test('context-snapshot: it records what changed since the last tag, and can refuse a folder with edits', async () => {
  const { run, commit, write, git } = installed('context-snapshot', { 'yarn.lock': '' });
  expect((await run()).log).toContain('Run this in a Git repository');
  commit();
  git('tag', 'v1');
  write({ '说明 1.md': 'a' });
  const head = commit('Explain');
  expect((await run({ require_clean: true })).outputs.context).toEqual({
    commit: head,
    branch: 'main',
    base: 'v1',
    commits: [`${head.slice(0, 7)} Explain`],
    changes: [{ status: 'A', file: '说明 1.md' }],
    uncommitted: [],
    lock_files: { 'yarn.lock': expect.stringMatching(/^e3b0c442/) },
  });

  write({ '说明 1.md': 'b' });
  const bad = await run({ require_clean: true });
  expect(bad.status).toBe('failed');
  expect(bad.log).toContain('说明 1.md:1: error');
});

test('rollback-check: a migration that only adds passes, and one that breaks the last release does not', async () => {
  const { run, commit, write, git } = installed('rollback-check', { 'migrations/1.sql': 'CREATE TABLE a (id int);' });
  commit();
  git('tag', 'v1');
  write({
    'migrations/2.sql': `-- DROP TABLE a;
ALTER TABLE a ADD COLUMN price numeric(10, 2) NOT NULL DEFAULT 0, ALTER id DROP NOT NULL;
CREATE TABLE b (a int NOT NULL REFERENCES a ON DELETE CASCADE, note text DEFAULT 'drop it');
CREATE TRIGGER t BEFORE TRUNCATE ON b EXECUTE FUNCTION refuse();
DROP TABLE old; -- rollback-ok: v1 does not read it
-- +goose Down
DROP TABLE b;`,
  });
  commit();
  expect((await run()).outputs).toEqual({ passed: true, checked: 2, findings: [], target: 'v1' });

  write({
    'migrations/1.sql': '',
    'migrations/3.up.sql':
      'ALTER TABLE a\r\n  ADD size numeric(4, 1) NOT NULL,\r\n  ADD b int DEFAULT 0,\r\n  drop column id;',
    'migrations/4.sql': `ALTER TABLE a ADD checked_at date NOT NULL,
DROP primary_email,
RENAME index_no TO rank,
ADD  CHECK (id IS NOT NULL), RENAME  CONSTRAINT one TO two;`,
  });
  commit();
  expect(placesIn(await run({ enforce: false }))).toEqual([
    'migrations/1.sql:1 rewritten',
    'migrations/3.up.sql:1 no-down',
    'migrations/3.up.sql:2 not-null',
    'migrations/3.up.sql:4 drop',
    'migrations/4.sql:1 not-null',
    'migrations/4.sql:2 drop',
    'migrations/4.sql:3 rename',
  ]);
  expect((await run({ to: 'v0' })).status).toBe('failed');
});

test('dependency-baseline: it needs a baseline, passes with one, and names each departure from it', async () => {
  const { run, write } = installed('dependency-baseline', {
    'package-lock.json': lockFile({ 'node_modules/a': { version: '1.0.0', license: 'MIT' } }),
    'pnpm-lock.yaml': "packages:\n  '@s/p@1.0.0':\n    resolution: { integrity: one }\n",
    'requirements.txt': '# Web\r\nFlask[async]==3.0.0 \\\r\n  --hash=sha256:00\r\n',
    'go.mod': 'module example.com/m\nrequire (\n\texample.com/x v1.0.0 // indirect\n)\n',
  });
  expect((await run()).status).toBe('failed');
  await run({ update: true });
  expect((await run()).outputs).toEqual({ passed: true, checked: 4, findings: [] });

  write({
    'package-lock.json': lockFile({
      'node_modules/a': { version: '1.1.0', license: 'BUSL-1.1', hasInstallScript: true },
    }),
    'pnpm-lock.yaml': "packages:\n  '@s/p@1.0.0':\n    resolution: { integrity: two }\n",
    'requirements.txt': 'flask==3.0.0\nrequests>=2\n',
    'go.mod': 'require example.com/x v1.0.0\nrequire example.com/y v1.0.0\n',
  });
  const bad = await run({ enforce: false });
  expect(placesIn(bad)).toEqual([
    'requirements.txt:2 unpinned',
    'package-lock.json:5 new-version',
    'pnpm-lock.yaml:2 changed',
    'go.mod:2 new-package',
  ]);
  expect(bad.log).toContain('a went from 1.0.0 to 1.1.0. These changed too: license, install_script.');
});

test('dependency-baseline: a package without a checksum is held to its whole address', async () => {
  const locked = (repository, tarball) => ({
    'package-lock.json': lockFile({
      'node_modules/a': { version: '1.0.0', resolved: `git+ssh://git@example.com/${repository}` },
      'node_modules/b': { version: '1.0.0', ...tarball },
    }),
  });
  const { run, write } = installed(
    'dependency-baseline',
    locked('a.git#1', { resolved: 'https://example.com/b.tgz', integrity: 'one' }),
  );
  await run({ update: true });
  write(locked('a.git#2', { resolved: 'https://example.com/other.tgz' }));
  expect(placesIn(await run({ enforce: false }))).toEqual([
    'package-lock.json:5 changed',
    'package-lock.json:9 changed',
  ]);
});

test('dependency-baseline: an update replaces a baseline and no other file, nor one behind a link', async () => {
  const manifest = '{ "scripts": { "test": "true" } }';
  const { run, read, has, dir } = installed('dependency-baseline', {
    'package.json': manifest,
    'requirements.txt': 'flask==3.0.0',
  });
  symlinkSync(join(dir, 'unborn.json'), join(dir, 'link.json'));
  const update = async (baseline) => (await run({ update: true, baseline })).status;
  expect([await update('package.json'), await update('link.json')]).toEqual(['failed', 'failed']);
  expect([read('package.json'), has('unborn.json')]).toEqual([manifest, false]);
  expect([await update('own.json'), await update('own.json')]).toEqual(['succeeded', 'succeeded']);
});
