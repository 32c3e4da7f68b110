import { expect } from '@playwright/test';
import { CONNECTION_ERROR, confirm, node, runStatus, startRun, test } from './support/fixtures';

test('routines are searched, and follow their files', async ({ page, server }) => {
  await page.goto('/routines?q=git+report');
  await expect(page.getByRole('list', { name: 'Routines' }).getByRole('listitem')).toHaveCount(1);
  await page.getByRole('searchbox').fill('问候');
  await expect(page.getByText('No routine matches "问候"')).toBeVisible();

  const routine = (agent: string): string => `name: 问候\nworkflow:\n  - step: 你好\n    agent: ${agent}\n`;
  server.write('routines/问候.yaml', routine('sett'));
  await expect(page.getByRole('button', { name: 'Run 问候' })).toBeDisabled();
  await page.getByRole('link', { name: '问候' }).click();
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('Did you mean "set"?');

  server.write('routines/问候.yaml', routine('set'));
  await expect(node(page, '你好').getByText('set', { exact: true })).toBeVisible();
});

test('runs are filtered and paged through the address', async ({ page, server }) => {
  for (let ticket = 0; ticket < 51; ticket++) {
    const data = { inputs: { ticket: String(ticket) }, wait: true };
    await expect(
      await page.request.post('/api/v1/routines/typed/runs', { data, headers: { origin: server.url } }),
    ).toBeOK();
  }
  await startRun(page, 'needs-file');
  await expect(runStatus(page)).toHaveText('Failed');

  const runs = page.getByRole('table', { name: 'Runs' }).getByRole('link');
  await page.goto('/runs');
  await expect(runs).toHaveCount(50);
  await page.getByRole('button', { name: 'Older' }).click();
  await expect(runs).toHaveCount(2);
  await page.getByRole('button', { name: 'Failed' }).click();
  await page.reload();
  await expect(runs).toHaveText(['needs-file']);
  await page.getByRole('combobox', { name: 'Routine' }).selectOption('typed');
  await expect(page.getByText('No run matches')).toBeVisible();
});

test('what does not exist says so', async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  const headings = { '/runs/nope': 'no such run', '/routines/nope': 'no routine "nope"', '/nope': 'no such page' };
  for (const [path, name] of Object.entries(headings)) {
    await page.goto(path);
    await expect(page.getByRole('heading', { name })).toBeVisible();
  }
});

test.describe(() => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test('a phone can run a routine, in the theme that was chosen', async ({ page }) => {
    for (const name of ['Switch to light', 'Switch to dark']) {
      await page.getByRole('button', { name: 'More' }).tap();
      await page.getByRole('menuitem', { name }).tap();
    }
    await startRun(page, 'gated');

    await test.step('a tap beside a menu only closes it', async () => {
      const graph = page.getByRole('button', { name: 'Graph', exact: true });
      const { x, y } = await graph.evaluate((tab) => tab.getBoundingClientRect().toJSON());
      await page.getByRole('button', { name: 'More' }).tap();
      await page.getByRole('menuitem', { name: 'Workers' }).tap({ trial: true });
      await page.touchscreen.tap(x + 10, y + 10);
      await expect(page.getByRole('menu')).toBeHidden();
      await expect(graph).toHaveAttribute('aria-pressed', 'false');
    });

    await page.getByRole('button', { name: 'Log', exact: true }).click();
    await expect(page).toHaveURL(/pane=log/);
    await page.reload();
    await expect(page.getByText('holding')).toBeInViewport();
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await confirm(page, 'Cancel run');
    await expect(runStatus(page)).toHaveText('Cancelled');
  });
});

test('a page that cannot learn who is signed in offers to try again', async ({ page, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERROR);
  await page.route('**/api/trpc/**', (route) => route.abort());
  await page.goto('/reviews');
  const retry = page.getByRole('button', { name: 'Try again' });
  await expect(retry).toBeVisible();
  await page.route(/session\.me|reviews\./, (route) => route.continue());
  await retry.click();
  await expect(page.getByText('Nothing needs a person')).toBeVisible();
});
