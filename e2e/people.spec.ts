import { expect } from '@playwright/test';
import { connection, test } from './support/fixtures';
import { PASSWORD } from './support/people';

test('someone is invited, joins, signs in, is promoted and is removed', async ({
  page,
  browser,
  server,
  expectedErrors,
}) => {
  // A used link, a wrong password, and what a page asks just after its person has left.
  expectedErrors.push(/status of 404 .*link\/read/, /status of 401/);
  const dialog = page.getByRole('dialog');
  await page.goto('/settings/people');
  await expect(page.getByRole('button', { name: 'Invite' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Groups' })).toBeHidden();
  await page.getByRole('button', { name: 'Invite' }).click();
  await dialog.getByLabel('E-mail address').fill('guest@example.com');
  await dialog.getByLabel('Role').selectOption('operator');
  await dialog.getByRole('button', { name: 'Make the link' }).click();
  const link = await dialog.getByText(/\/join#/).innerText();

  const guest = await (await browser.newContext({ baseURL: server.url })).newPage();
  await guest.goto(link);
  await guest.getByLabel('Full name').fill('访客');
  await guest.getByLabel('Password').fill(PASSWORD);
  await guest.getByRole('button', { name: 'Join' }).click();
  await expect(connection(guest)).toHaveText('Live');
  await guest.getByRole('button', { name: 'Sign out' }).click();
  await guest.waitForURL(/sign-in/);
  await guest.goto(link);
  await expect(guest.getByRole('heading', { name: 'That link did not work' })).toBeVisible();

  await guest.goto('/settings/account');
  await guest.getByLabel('E-mail or name').fill('guest@example.com');
  await guest.getByLabel('Password').fill('not the password');
  await guest.keyboard.press('Enter');
  await expect(guest.getByText('The name or the password is wrong.')).toBeVisible();
  await guest.getByLabel('Password').fill(PASSWORD);
  await guest.keyboard.press('Enter');
  await expect(guest.getByRole('region', { name: 'Sign-ins' }).getByRole('listitem')).toHaveText([/This browser/]);

  await guest.getByRole('button', { name: 'New token' }).click();
  await guest.getByRole('dialog').getByLabel('Name').fill('laptop');
  await guest.keyboard.press('Enter');
  await expect(guest.getByText(/^rtn_/)).toBeVisible();
  await guest.getByRole('button', { name: 'Done' }).click();
  await guest.getByRole('link', { name: 'People' }).click();
  await expect(guest.getByText('Only an admin can change this.')).toBeVisible();

  server.command('groups', 'add', 'leads', 'guest');
  await page.reload();
  await expect(page.getByRole('region', { name: 'Groups' })).toContainText('guest');
  await expect(page.getByRole('region', { name: 'Tokens' })).toContainText('Acts as guest');
  await page.getByRole('button', { name: 'Manage guest' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await dialog.getByLabel('Role').selectOption('admin');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(guest.getByRole('button', { name: 'Invite' })).toBeVisible();

  await page.getByRole('button', { name: 'Manage guest' }).click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(guest.getByRole('heading', { name: 'Sign in to Routinely' })).toBeVisible();
});
