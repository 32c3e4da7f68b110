import { expect } from '@playwright/test';
import { serve } from '../server/platform/http/testing/loopback';
import { test } from './support/fixtures';

test('a channel is added and tested, and a refused delivery is seen and sent again', async ({ page, server }) => {
  let status = 200;
  const hook = await serve((_, response) => response.writeHead(status).end(status === 200 ? 'ok' : 'no_service'));
  try {
    await page.goto('/settings/notifications');
    await page.getByRole('button', { name: 'Add channel' }).click();
    const form = page.getByRole('dialog');
    await form.getByLabel('Name', { exact: true }).fill('ops');
    await form.getByLabel('Webhook URL').fill(`${hook.url}/services/hookSecret`);
    await form.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('button', { name: 'Send a test' }).click();
    await expect(page.getByText('Sent a test to')).toBeVisible();
    expect(await page.content()).not.toContain('hookSecret');

    status = 404;
    await page.goto('/');
    server.command('run', 'needs-file', '--detach');
    await expect(page.getByText('answered 404 (no_service)')).toBeVisible();
    await page.getByRole('link', { name: 'See the deliveries' }).click();
    status = 200;
    const deliveries = page.getByRole('region', { name: 'Deliveries' });
    await deliveries.getByRole('button', { name: 'Send again' }).click();
    await expect(deliveries.getByRole('listitem')).toContainText('Sent');
    expect(JSON.parse(hook.requests.at(-1).body).text).toContain(`<${server.url}/`);
  } finally {
    await hook.close();
  }
});
