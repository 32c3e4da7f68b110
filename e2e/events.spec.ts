import { expect } from '@playwright/test';
import { inspector, runStatus, test } from './support/fixtures';

test.use({ serverEnv: { GITHUB_HOOK: 'correct horse' } });

test('a webhook is followed from its address to the run that an event wakes', async ({ page, server, request }) => {
  server.command('init', '--template', 'on-pull-request');
  await page.goto('/routines/on-pull-request');
  const address = `${server.url}/api/v1/hooks/on-pull-request`;
  const panel = inspector(page);
  await expect(panel.getByText(address)).toBeVisible();
  await panel.getByRole('button', { name: "Add a trigger: Routine's end" }).click();
  await expect(
    panel.getByRole('group', { name: 'Trigger 2' }).getByRole('combobox', { name: 'Routine' }),
  ).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await panel.getByRole('link', { name: 'See the deliveries' }).click();

  const deliver = () =>
    request.post(address, {
      headers: { authorization: 'Bearer correct horse', 'x-github-event': 'pull_request' },
      data: { action: 'opened', number: 7, pull_request: { title: '<b>修复</b>' } },
    });
  const details = page.getByRole('complementary', { name: 'Delivery' });
  expect((await deliver()).status()).toBe(401);
  await page.getByRole('button', { name: /^Refused/ }).click();
  await expect(details).toContainText('routinely secret set GITHUB_HOOK');
  server.write('routinely.yaml', 'secrets_from_env: [GITHUB_HOOK]');
  expect((await deliver()).status()).toBe(202);
  await page.getByRole('button', { name: /^Started/ }).click();
  await expect(details).toContainText('<b>修复</b>');

  await page.getByRole('button', { name: 'Stream' }).click();
  await page.getByRole('button', { name: /^example.pr_opened/ }).click();
  await page.getByRole('region', { name: 'Triggers' }).getByRole('link').click();
  await expect(runStatus(page)).toHaveText('Waiting');
  await expect(inspector(page)).toContainText('on-pull-request → await-merge');
  const run = page.url();

  await inspector(page).getByRole('link', { name: 'The event example.pr_opened' }).click();
  await page.getByRole('button', { name: 'Emit an event' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('example.pr_merged');
  await dialog.getByLabel('Payload').fill('{ number: 7 }');
  await dialog.getByRole('button', { name: 'Emit' }).click();
  await expect(dialog.getByRole('alert')).toContainText('not JSON');
  await dialog.getByLabel('Payload').fill('{ "number": 7, "commit": "4f2a9c1" }');
  await dialog.getByRole('button', { name: 'Emit' }).click();
  await expect(page.getByRole('complementary', { name: 'Event' })).toContainText('4f2a9c1');
  await page.goto(run);
  await expect(runStatus(page)).toHaveText('Succeeded');
});
