import { execFileSync } from 'node:child_process';
import { expect } from '@playwright/test';
import { test } from './support/fixtures';

test("finds a new routine's inputs, and gives a command that starts it", async ({ page, server }) => {
  await page.goto('/settings/api');
  await page.getByRole('searchbox', { name: 'Search routes' }).fill('start ship');
  await expect(page.getByText('No route matches "start ship"')).toBeVisible();

  server.write(
    'routines/ship.yaml',
    `
inputs: { region: { enum: ["it's here", there], description: Where it goes. } }
workflow: [{ step: a, agent: set }]`,
  );
  await page.getByRole('button', { name: 'POST /api/v1/routines/ship/runs Start ship operator' }).press('Enter');
  await page.reload();
  await expect(page.getByRole('list', { name: 'Body' })).toContainText('Where it goes.');
  await expect(page.getByRole('list', { name: 'Answer: 200' })).toContainText('steps.*.attempts');

  const command = await page.getByRole('region', { name: 'Example' }).locator('pre').innerText();
  const script = `TOKEN=${server.command('token', 'create', 'ci').trim()}\n${command} --noproxy '*'`;
  const answer = execFileSync('sh', ['-c', script], { encoding: 'utf8', stdio: 'pipe' });
  expect(JSON.parse(answer)).toMatchObject({ routine: 'ship', inputs: { region: "it's here" } });
});
