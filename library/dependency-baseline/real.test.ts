import { expect, test } from 'vitest';
import { lockFile, placesIn } from '../testing/delivery';
import { installed } from '../testing/installed';

test('it needs a baseline, passes with one, and names each departure from it', async () => {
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
