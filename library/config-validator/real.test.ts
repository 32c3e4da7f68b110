import { expect, test } from 'vitest';
import { placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

test('sound settings pass, and each planted fault is found on its line', async () => {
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
