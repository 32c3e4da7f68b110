import { expect } from '@playwright/test';
import { CONNECTION_ERROR, inspector, runStatus, test } from './support/fixtures';

// A server that finds the file "later" starts three hours ahead, as if it had been down.
const CLOCK = `import { existsSync } from 'node:fs';
const now = Date.now;
if (existsSync('later')) Date.now = () => now() + 3 * 3_600_000;`;

test.use({
  timezoneId: 'Asia/Shanghai',
  serverEnv: { NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(CLOCK)}` },
});

test('a schedule is typed, paused, caught up on, and traced from its run', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERROR);
  server.write('routines/timed.yaml', 'workflow:\n  - { step: a, agent: set }\n');
  await page.goto('/routines/timed');
  const panel = inspector(page).getByRole('group', { name: 'Schedule' });
  const cron = panel.getByRole('textbox', { name: 'Cron' });
  await cron.fill('0 25 * * *');
  await expect(panel).toContainText('"25" cannot be the hour');
  await cron.fill('0 3 * * *');
  await expect(panel).toContainText('At 03:00, every day');
  await expect(panel.getByRole('row').nth(1)).toHaveText(/03:00\s*11:00$/);
  await panel.getByRole('button', { name: 'Time zone and options' }).click();
  await panel.getByRole('textbox', { name: 'Time zone' }).fill('Asia/Tokyo');
  await expect(panel.getByRole('row').nth(1)).toHaveText(/03:00\s*02:00$/);
  // Half an hour away, so that no tick comes by itself.
  const minute = (new Date().getUTCMinutes() + 30) % 60;
  await cron.fill(`${minute} * * * *`);
  await page.keyboard.press('ControlOrMeta+s');

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Routines' }).click();
  await page.getByRole('link', { name: /^Schedule of timed.*Asia\/Tokyo/ }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Pause' }).click();
  await expect(dialog).toContainText('Paused by owner');
  expect(server.command('schedules', 'list')).toMatch(/timed .*Asia\/Tokyo +paused by owner/);
  server.command('schedules', 'resume', 'timed');
  await expect(dialog.getByRole('button', { name: 'Pause' })).toBeVisible();

  await server.stop();
  server.write('later');
  await server.start();
  const ticks = dialog.getByRole('region', { name: 'Ticks' }).getByRole('listitem');
  await expect(ticks).toHaveText([/^Ran.*Late.*Succeeded$/, /^Missed.*No server/, /^Missed/]);
  await ticks.getByRole('link').click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(inspector(page)).toContainText(/Its schedule\s*Asia\/Tokyo: .*your time\)/);

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByRole('region', { name: 'Coming up' })).toContainText('timed');
});
