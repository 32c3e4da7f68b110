import { expect, test } from 'vitest';
import { CONTRACT, lockFile, OPENAPI, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

test('a sound repository reaches the approval with no model, and two faults are reported together', async () => {
  const { run, commit, write, git } = installed('delivery-pipeline', {
    'routinely.yaml': 'config: { deploy_command: "true", rollback_command: "true", health_url: "http://127.0.0.1" }',
    'openapi.yaml': OPENAPI,
    'api-contract.yaml': CONTRACT,
    'config/app.yaml': 'port: 1',
    'package-lock.json': lockFile({ 'node_modules/a': { version: '1.0.0' } }),
  });
  await Promise.all([run({}, { routine: 'api-docs' }), run({ update: true }, { routine: 'dependency-baseline' })]);
  commit();
  git('tag', 'v1');
  commit();
  const good = await run({ title: 'Add search', body: '# Summary\nSearch.\n# Testing\nBy hand.', deploy: true });
  expect(good.steps).toMatchObject({
    gate: { status: 'succeeded' },
    // Nobody can approve a run that is only in memory.
    'sign-off': { status: 'failed', error: { message: expect.stringContaining('--local') } },
    deploy: { status: 'blocked' },
  });

  write({ 'notes.txt': TOKEN, 'api-contract.yaml': 'GET /gone:' });
  const bad = await run({ skip: ['config', 'dependencies', 'docs', 'rollback'] });
  expect(bad.status).toBe('failed');
  expect([bad.steps.security, bad.steps.contract].map(({ output }) => output.findings[0].rule)).toEqual([
    'secret',
    'missing-operation',
  ]);
  expect(JSON.stringify(bad)).not.toContain(TOKEN);
});
