import { expect, test } from 'vitest';
import { serve } from '@/server/platform/http/testing/loopback';
import { installed } from '../testing/installed';

test('it posts the findings, and fails if Slack refuses them', async () => {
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
