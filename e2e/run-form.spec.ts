import { expect } from '@playwright/test';
import { inspector, openRunForm, runStatus, test } from './support/fixtures';

const LONG_ID = '1234567890123456789';

test('the form names each mistake, and keeps a 19-digit id exact', async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 400.*runs\.start/);
  const form = await openRunForm(page, 'typed');
  const run = form.getByRole('button', { name: 'Run', exact: true });

  await form.getByLabel('count').fill(LONG_ID);
  await form.getByLabel('labels').fill('{team');
  await run.click();
  await expect(form.getByLabel('ticket')).toBeFocused();
  await expect(form.getByLabel('ticket')).toHaveAccessibleDescription(/required/);
  await expect(form.getByLabel('count')).toHaveAccessibleDescription(/would be rounded/);
  await expect(form.getByLabel('labels')).toHaveAccessibleDescription(/JSON/);

  // These three only the server can tell.
  await form.getByLabel('ticket').fill('abc');
  await form.getByLabel('count').fill('0');
  await form.getByLabel('labels').fill('{"team": []}');
  await run.click();
  await expect(form.getByLabel('labels')).toHaveAccessibleDescription(/team/);
  await expect(form.locator('[aria-invalid=true]')).toHaveCount(3);

  await form.getByLabel('ticket').fill(LONG_ID);
  await form.getByLabel('count').fill('3');
  await form.getByLabel('labels').fill('{"team": "api"}');
  await form.getByLabel('target').selectOption('production');
  await form.getByRole('switch', { name: 'dry' }).click();
  await run.click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(inspector(page).getByRole('region', { name: 'Outputs' })).toContainText(LONG_ID);
  for (const input of ['note:none', 'count:3', 'target:production', 'dry:true', 'team:api']) {
    await expect(inspector(page).getByRole('region', { name: 'Inputs' })).toContainText(input);
  }

  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(form.getByLabel('ticket')).toHaveValue(LONG_ID);
  await expect(form.getByLabel('target')).toHaveValue('production');
});

test('Enter submits, but not while it confirms a composition', async ({ page, context }) => {
  const form = await openRunForm(page, 'typed');
  await form.getByLabel('ticket').fill('1');
  await form.getByLabel('note').fill('');

  const ime = await context.newCDPSession(page);
  await ime.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await ime.send('Input.insertText', { text: '你好' });
  await page.keyboard.press('Enter');
  await expect(inspector(page)).toContainText('note:你好');
});

test('a routine that needs a model key says so before it starts', async ({ page, server }) => {
  server.command('init', '--template', 'release-notes');
  const form = await openRunForm(page, 'release-notes');
  await expect(form.getByRole('note')).toContainText('ANTHROPIC_API_KEY');
  await expect(form.getByRole('button', { name: 'Run', exact: true })).toBeDisabled();
});
