import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { installed } from '../testing/installed';

test('it tolerates as many bad samples as it is told to, and never the wrong version', async () => {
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
