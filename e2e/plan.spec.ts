import { expect } from '@playwright/test';
import { openRunForm, runStatus, test } from './support/fixtures';

test('the run form and the designer show a plan, from which the run starts', async ({ page }) => {
  const form = await openRunForm(page, 'typed');
  await form.getByRole('button', { name: 'Plan' }).click();
  await expect(form.getByLabel('ticket')).toHaveAccessibleDescription(/required/);

  await form.getByLabel('ticket').fill('42');
  await form.getByRole('button', { name: 'Plan' }).click();
  const plan = form.getByRole('region', { name: 'Plan' });
  await expect(plan).toBeFocused();
  await expect(plan.getByRole('listitem', { name: 'echo' })).toContainText('ticket: 42');
  await expect(plan.getByRole('region', { name: 'Cost' })).toContainText('No step calls a model');

  await form.getByRole('button', { name: 'Inputs' }).click();
  await form.getByLabel('ticket').fill('43');
  await form.getByRole('button', { name: 'Plan' }).click();
  await expect(plan.getByRole('region', { name: 'Outputs' })).toContainText('43');
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runStatus(page)).toHaveText('Succeeded');

  await page.goto(new URL('/routines/gated', page.url()).href);
  await page.getByRole('button', { name: 'Plan', exact: true }).click();
  await expect(plan.getByRole('region', { name: 'Steps' })).toContainText('Stage 1');
});
