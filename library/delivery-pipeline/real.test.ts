import { expect, test } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
import { serve } from '@/server/platform/http/testing/loopback';
import { CONTRACT, lockFile, OPENAPI, placesIn, TOKEN } from '../testing/delivery';
import { installed } from '../testing/installed';

// The pipeline's routines share a few test files, since each file pays for loading the engine.

test('deployment-sentinel: it tolerates as many bad samples as it is told to, and never the wrong version', async () => {
  const statuses = [503];
  const { url, requests } = await serve((_, response) =>
    response.writeHead(statuses.shift() ?? 200).end('{"version":"1.2.10"}'),
  );
  const { run } = installed('deployment-sentinel', { 'routinely.yaml': 'network: { allow: [127.0.0.1] }' });
  const inputs = { url, samples: 3, interval: 0, expect: '1.2.10' };
  expect((await run({ ...inputs, max_failures: 1 })).outputs).toMatchObject({
    passed: true,
    findings: [{ severity: 'warning', message: expect.stringMatching(/^1 of 3 .*503/) }],
  });
  expect(requests).toHaveLength(3);

  statuses.push(503);
  expect((await run(inputs)).status).toBe('failed');
  expect((await run({ ...inputs, expect: '1.2.1', max_failures: 3 })).status).toBe('failed');
});

test('user-stories: a requirement that the model left out, and one that it made up, are errors', async () => {
  const story = { title: 'Export', story: 'As an analyst, I want CSV.', criteria: ['It opens.'], covers: [2, 9] };
  const { env, bodies } = await startMessagesServer([[submit({ stories: [story] })]]);
  const { run } = installed('user-stories', {
    'REQUIREMENTS.md': '# Reports\r\n- Export\r\n  as CSV\r\n1、按月汇总\r\n',
  });
  const report = await run({ enforce: false }, { env });
  expect(JSON.stringify(bodies[0].messages)).toContain('Export as CSV');
  expect(placesIn(report)).toEqual(['REQUIREMENTS.md:4 uncovered', 'REQUIREMENTS.md:1 invented']);
  expect(report.outputs.markdown).toContain('- [ ] It opens.');
});

test('delivery-alert: it posts the findings, and fails if Slack refuses them', async () => {
  const statuses = [200, 404];
  const { url, requests } = await serve((_, response) => response.writeHead(statuses.shift()).end('ok'));
  const { run } = installed('delivery-alert');
  const findings = [{ check: 'security-audit', file: 'a.js', line: 3, message: 'A token.', change: 'Revoke it.' }];
  const send = () => run({ findings }, { secrets: { SLACK_WEBHOOK_URL: url } });
  expect((await send()).outputs).toEqual({ sent: true });
  expect(JSON.parse(requests[0].body).text).toBe(
    'Delivery stopped: security-audit\na.js:3: A token. Revoke it.\nErrors in all: 1',
  );
  expect((await send()).status).toBe('failed');
});

test('delivery-pipeline: a sound repository reaches the approval with no model, and two faults are reported together', async () => {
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

  write({ 'notes.txt': `${TOKEN}\n`.repeat(6), 'api-contract.yaml': 'GET /gone:' });
  const bad = await run({ skip: ['config', 'dependencies', 'docs', 'rollback'] });
  expect(bad.status).toBe('failed');
  expect([bad.steps.security, bad.steps.contract].map(({ output }) => output.findings[0].rule)).toEqual([
    'secret',
    'missing-operation',
  ]);
  // The run's error has room for only the first few.
  expect(bad.steps.list.output.stdout.match(/^\S+(?=: error: )/gm)).toEqual([
    ...[1, 2, 3, 4, 5, 6].map((line) => `notes.txt:${line}`),
    'api-contract.yaml:1',
  ]);
  expect(JSON.stringify(bad)).not.toContain(TOKEN);
});
