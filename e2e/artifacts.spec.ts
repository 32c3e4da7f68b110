import { expect } from '@playwright/test';
import { inspector, openRunForm, runStatus, test } from './support/fixtures';

const NOTES =
  '## 备注\r\n\r\n<img src=x onerror=alert(1)> ![tracker](https://example.invalid/a.png) [link](javascript:alert(1))\r\n';

test('a file is uploaded in the form, and artifacts are previewed and downloaded', async ({ page }) => {
  const form = await openRunForm(page, 'inventory');
  await form
    .getByLabel('notes')
    .setInputFiles({ name: '备注.md', mimeType: 'text/markdown', buffer: Buffer.from(NOTES) });
  await expect(form.getByRole('button', { name: 'Remove 备注.md' })).toBeVisible();
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runStatus(page)).toHaveText('Succeeded');

  const list = inspector(page).getByRole('region', { name: 'Artifacts' });
  const dialog = page.getByRole('dialog');
  await list.getByRole('button', { name: 'Preview report' }).click();
  await page.reload();
  await expect(dialog.getByRole('heading', { name: '备注' })).toBeVisible();
  await expect(dialog).toContainText('This is the first count.');
  await expect(dialog.locator('img, a[href^=javascript]')).toHaveCount(0);
  await page.keyboard.press('Escape');

  await list.getByRole('button', { name: 'Preview files' }).click();
  await expect(dialog.getByRole('cell', { name: 'routines/inventory.yaml' })).toBeVisible();
  await page.keyboard.press('Escape');

  const download = page.waitForEvent('download');
  await list.getByRole('link', { name: 'Download inputs.notes' }).click();
  expect((await download).suggestedFilename()).toBe('备注.md');
});
