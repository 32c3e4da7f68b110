import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { node, test } from './support/fixtures';

test('an entry is found under New, looked at, and installed with its test and script', async ({ page, server }) => {
  await page.goto('/routines');
  await page.getByRole('button', { name: 'New routine' }).click();
  await page.getByRole('link', { name: 'Browse the library' }).click();
  await page.getByRole('searchbox', { name: 'Search the library' }).fill('parallel review judge');
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['Parallel code review with a judge']);
  await page.getByRole('button', { name: 'Basics' }).click();
  await page.getByRole('button', { name: 'Show everything' }).click();

  await page.getByRole('button', { name: 'Parallel code review with a judge' }).click();
  await expect(page).toHaveURL(/entry=code-review/);
  await page.reload();
  const dialog = page.getByRole('dialog');
  await expect(node(page, 'judge')).toBeVisible();
  await expect(dialog.getByRole('region', { name: 'What it needs' })).toContainText(/at most \$4\.00.*Git/);
  await dialog.getByRole('button', { name: 'Install' }).click();
  await page.waitForURL('**/routines/code-review');
  for (const file of ['routines/code-review.test.yaml', 'scripts/code-review/locate.mjs'])
    expect(existsSync(join(server.project, file)), file).toBe(true);

  await page.goBack();
  await expect(dialog.getByRole('link', { name: 'Open code-review' })).toBeVisible();
  await expect(dialog.getByRole('button', { name: 'Install' })).toBeHidden();
});
