import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import {
  CONNECTION_ERROR,
  connection,
  inspector,
  log,
  node,
  openRunForm,
  runStatus,
  startRun,
  test,
} from './support/fixtures';
import { startRelay } from './support/relay';

for (const count of [100_000, 1_000_000]) {
  test(`a log of ${count} lines is followed, scrolled, searched and downloaded`, async ({ page }) => {
    const form = await openRunForm(page, 'flood');
    await form.getByLabel('lines').fill(String(count));
    await page.keyboard.press('Enter');
    await expect(runStatus(page)).toHaveText('Succeeded');
    const row = (number: number) => log(page).getByText(`row ${number}.`, { exact: true });
    await expect(row(count)).toBeInViewport();

    const lines = page.getByRole('region', { name: 'Log lines' });
    await lines.hover();
    await page.mouse.wheel(0, -20_000);
    await expect(row(count - 1005)).toBeInViewport();
    await lines.press('Home');
    await expect(row(1)).toBeInViewport();
    await page.getByRole('button', { name: 'Jump to the end' }).click();
    await expect(row(count)).toBeInViewport();

    await page.getByRole('searchbox').fill('ROW 54321.');
    await expect(log(page).getByText('1 match', { exact: true })).toBeVisible();
    await page.getByRole('button', { name: 'Show line 54321' }).click();
    await expect(row(54_322)).toBeInViewport();

    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download the log' }).click();
    expect(readFileSync(await (await download).path(), 'utf8').match(/row \d+\.$/gm)?.length).toBe(count);

    await node(page, 'print').click();
    await inspector(page).getByRole('button', { name: /^Load/ }).click();
    await expect(inspector(page).getByRole('button', { name: 'Show more' })).toBeVisible();
  });
}

test('a connection that is cut 100 times leaves no gap and no repeat', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERROR);
  await startRun(page, 'drip');
  const relay = await startRelay(server.port);
  try {
    await page.goto(page.url().replace(`:${server.port}`, `:${relay.port}`));
    await expect(connection(page)).toHaveText('Live');
    await expect(node(page, 'print')).toContainText('Running');
    const drops = Array.from({ length: 100 }, (_, index) => index + 1);
    for (const drop of drops) {
      server.write(`drop-${drop}`);
      await relay.cut();
    }
    await expect(runStatus(page)).toHaveText('Succeeded');
    // Tall enough for every line to be rendered.
    await page.setViewportSize({ width: 1440, height: 6400 });
    await expect(log(page).getByText(/^drop \d+$/)).toHaveText(drops.map((drop) => `drop ${drop}`));
  } finally {
    relay.close();
  }
});

test('markup in a log stays text, and ANSI colours show', async ({ page }) => {
  await startRun(page, 'markup');
  await node(page, 'print').click();
  await expect(log(page)).toContainText('<img src=x onerror=alert(1)>');
  await expect(log(page).getByText('<b>red</b>', { exact: true })).toHaveCSS('color', 'rgb(184, 33, 43)');
  await expect(inspector(page).getByRole('region', { name: 'Output' })).toContainText('<img');
  await expect(page.getByRole('main').locator('img, b')).toHaveCount(0);
});

test.describe('on plain http, away from localhost', () => {
  test.use({ host: 'routinely.test' });

  test('ten tabs load and update, also after the one that held the stream closes', async ({
    page,
    context,
    server,
  }) => {
    expect(await page.evaluate(() => 'locks' in navigator)).toBe(false);
    await startRun(page, 'gated');
    const tabs: Page[] = [];
    while (tabs.length < 10) {
      const tab = await context.newPage();
      await tab.goto(page.url());
      await expect(log(tab)).toContainText('holding');
      tabs.push(tab);
    }

    await page.close();
    server.write('open');
    for (const tab of tabs) {
      await expect(runStatus(tab)).toHaveText('Succeeded');
      await expect(log(tab)).toContainText('released');
      await expect(connection(tab)).toHaveText('Live');
    }
  });
});
