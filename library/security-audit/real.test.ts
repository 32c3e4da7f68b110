import { expect, test } from 'vitest';
import { placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a clean repository passes, and a planted token fails it without being shown', async () => {
  const { run, commit, write } = installed('security-audit', {
    'src/app.js': 'export const token = process.env.TOKEN;\n',
  });
  commit();
  expect((await run()).outputs).toMatchObject({ passed: true, findings: [] });

  write({ 'src/密钥.js': `// 配置\r\nconst token = '${TOKEN}';\r\n` });
  const bad = await run();
  expect(bad.status).toBe('failed');
  expect(bad.log).toContain('src/密钥.js:2: error: This looks like a GitHub token. Revoke it');
  expect(JSON.stringify(bad)).not.toContain(TOKEN);
});

test('config adds, drops and narrows rules, and a slip in it is an error', async () => {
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
