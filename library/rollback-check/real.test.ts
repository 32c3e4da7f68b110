import { expect, test } from 'vitest';
import { placesIn } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a migration that only adds passes, and one that breaks the last release does not', async () => {
  const { run, commit, write, git } = installed('rollback-check', { 'migrations/1.sql': 'CREATE TABLE a (id int);' });
  commit();
  git('tag', 'v1');
  write({
    'migrations/2.sql': `-- DROP TABLE a;
ALTER TABLE a ADD COLUMN price numeric(10, 2) NOT NULL DEFAULT 0, ALTER id DROP NOT NULL;
CREATE TABLE b (a int NOT NULL REFERENCES a ON DELETE CASCADE, note text DEFAULT 'drop it');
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
  });
  commit();
  expect(placesIn(await run({ enforce: false }))).toEqual([
    'migrations/1.sql:1 rewritten',
    'migrations/3.up.sql:1 no-down',
    'migrations/3.up.sql:2 not-null',
    'migrations/3.up.sql:4 drop',
  ]);
  expect((await run({ to: 'v0' })).status).toBe('failed');
});
