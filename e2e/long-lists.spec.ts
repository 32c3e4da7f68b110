import { expect } from '@playwright/test';
import { test } from './support/fixtures';

test('a long list draws its start, and both the search and "Show more" reach the rest', async ({ page, server }) => {
  for (let n = 100; n < 220; n++) {
    const step = `{ step: send, agent: shell, inputs: { command: "echo {{ secrets.KEY_${n} }}" } }`;
    server.write(`routines/batch-${n}.yaml`, `workflow: [${step}]`);
  }
  const more = page.getByRole('button', { name: 'Show more' });

  await page.goto('/routines?q=batch-');
  const routines = page.getByRole('list', { name: 'Routines' }).getByRole('listitem');
  await expect(more).toHaveText('Show more (20 left)');
  await expect(routines).toHaveCount(100);
  await more.click();
  await expect(routines).toHaveCount(120);
  await expect(more).toBeHidden();

  await page.goto('/settings/secrets');
  const needed = page.getByRole('region', { name: 'Needed, and not set' }).getByRole('listitem');
  await expect(needed).toHaveCount(20);
  await page.getByRole('searchbox', { name: 'Search secrets' }).fill('key_219');
  await expect(needed).toHaveText([/KEY_219/]);

  await test.step('a tick that the search hides is still saved', async () => {
    await page.goto('/settings/notifications');
    await page.getByRole('button', { name: 'Add channel' }).click();
    const form = page.getByRole('dialog');
    await form.getByLabel('Name', { exact: true }).fill('ops');
    await form.getByLabel('Webhook URL').fill(`${server.url}/unused`);
    for (const name of ['batch-218', 'batch-219']) {
      await form.getByRole('searchbox', { name: 'Search routines' }).fill(name);
      await form.getByRole('checkbox', { name }).check();
    }
    await form.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('listitem', { name: 'ops' })).toContainText('batch-218, batch-219');
  });
});
