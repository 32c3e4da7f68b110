import { expect } from '@playwright/test';
import { test } from './support/fixtures';

const ROUTINE = `environment: staging
workflow:
  - { step: use, agent: shell, inputs: { command: 'test "$T" = 口令-4f1c9a', env: { T: "{{ secrets.DEPLOY_TOKEN }}" } } }
`;

test('a lacking secret is set from its row, and reaches a run in its environment only', async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/400/);
  server.write('routines/ship.yaml', ROUTINE);
  await page.goto('/settings/secrets');
  const dialog = page.getByRole('dialog');
  const row = page.getByRole('listitem', { name: 'DEPLOY_TOKEN in staging' });
  await expect(row).toContainText('Needed by ship');
  await row.getByRole('button', { name: 'Set' }).click();
  await dialog.getByLabel('Value').fill('口令-4f1c9a\n');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(row).toContainText('Set by owner');

  await page.getByRole('button', { name: 'Add secret' }).click();
  await dialog.getByLabel('Name').fill('no good');
  await dialog.getByLabel('Value').fill('x');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('letters, digits and _');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await row.getByRole('link', { name: 'ship' }).click();
  await page
    .getByRole('button', { name: /^Run\b/ })
    .first()
    .click();
  await dialog.getByLabel('Environment').selectOption('production');
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(dialog).toContainText('routinely secret set DEPLOY_TOKEN --environment production');
  await dialog.getByLabel('Environment').selectOption('staging');
  await dialog.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByText('Succeeded').first()).toBeVisible();
});
