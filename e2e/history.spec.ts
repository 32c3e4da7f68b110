import { expect } from '@playwright/test';
import { test } from './support/fixtures';

test('runs are searched, commented on live and compared, and the audit log tells it', async ({ page, server }) => {
  const post = async (path: string, data: object) =>
    (await page.request.post(`/api/v1${path}`, { data, headers: { origin: server.url } })).json();
  await post('/routines/typed/runs', { inputs: { ticket: '70001' }, wait: true });
  const { id } = await post('/routines/typed/runs', { inputs: { ticket: '70002' }, wait: true });

  await page.goto('/runs');
  const runs = page.getByRole('table', { name: 'Runs' }).getByRole('link');
  await expect(runs).toHaveCount(2);
  await page.getByRole('searchbox', { name: 'Search runs' }).fill('70002');
  await expect(runs).toHaveCount(1);
  await page.getByRole('button', { name: 'Filters' }).click();
  await page.getByLabel('Trigger').selectOption('schedule');
  await page.reload();
  await expect(page.getByText('No run matches')).toBeVisible();
  await page.getByLabel('Trigger').selectOption('page');
  await runs.click();

  const comments = page.getByRole('region', { name: 'Comments' });
  await comments.getByRole('textbox').fill('<b>Looks</b> right');
  await comments.getByRole('button', { name: 'Comment', exact: true }).click();
  await expect(comments.getByRole('listitem')).toContainText(['<b>Looks</b> right']);
  await post(`/runs/${id}/comments`, { text: 'From a script' });
  await expect(comments.getByRole('listitem')).toContainText(['right', 'From a script']);

  await page.getByRole('link', { name: 'Compare' }).click();
  await expect(page.getByRole('region', { name: 'Inputs' })).toContainText(/"70001".*"70002"/);

  await page.goto('/settings/audit');
  await page.getByLabel('Action').selectOption('run.commented');
  const entries = page.getByRole('list', { name: 'Entries' }).getByRole('listitem');
  const sentence = `owner commented on the run ${id} of typed.`;
  await expect(entries).toContainText([sentence, sentence]);
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export as CSV' }).click();
  expect((await download).suggestedFilename()).toBe('audit.csv');
  await entries.first().getByRole('link', { name: id }).click();
  await expect(page).toHaveURL(`/runs/${id}`);
});
