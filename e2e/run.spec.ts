import { expect } from '@playwright/test';
import {
  CONNECTION_ERROR,
  confirm,
  connection,
  inspector,
  log,
  node,
  runStatus,
  startRun,
  test,
} from './support/fixtures';

test('the example fails, heals, and is in the history after a restart', async ({ page, server, expectedErrors }) => {
  await page.getByRole('button', { name: 'Run the example' }).click();
  await page.getByLabel('version').fill('7.8.9');
  await page.getByRole('dialog').getByRole('button', { name: 'Run', exact: true }).click();

  await expect(log(page)).toContainText('starting version 7.8.9');
  await expect(log(page)).toContainText('[self-heal] health: network.503 → add_delay');
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(inspector(page)).toContainText('Version 7.8.9 is up and healthy.');

  await node(page, 'health').click();
  const timeline = page.getByRole('region', { name: 'Timeline' });
  await expect(timeline.getByRole('button', { pressed: true })).toContainText('health');
  const heal = inspector(page).getByRole('region', { name: 'Heal' });
  await expect(heal).toContainText('Healed');
  await expect(heal.getByRole('insertion')).toContainText('delay_seconds');
  await timeline.getByRole('button', { name: 'network.503' }).click();
  await expect(inspector(page).getByRole('alert')).toContainText('network.503');

  expectedErrors.push(CONNECTION_ERROR);
  await server.stop();
  await expect(connection(page)).toHaveText('Reconnecting');
  await server.start();
  await expect(connection(page)).toHaveText('Live');
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Runs' }).click();
  await page
    .getByRole('row', { name: /Succeeded self-healing .*\d heals?/ })
    .getByRole('link')
    .click();
  await expect(log(page)).toContainText('starting version 7.8.9');
});

test('the graph and the log move as a run does, on the YAML that it began with', async ({ page, server }) => {
  await startRun(page, 'gated');
  await expect(node(page, 'hold')).toContainText('Running');
  await expect(node(page, 'after')).toContainText('Pending');
  await expect(log(page)).toContainText('holding');

  server.write('routines/gated.yaml', 'name: gated\nworkflow:\n  - { step: other, agent: set }\n');
  server.write('open');
  await expect(node(page, 'after')).toContainText('Done');
  await expect(log(page)).toContainText('released');

  await page.keyboard.press('j');
  await inspector(page).getByRole('button', { name: 'routines/gated.yaml:4' }).click();
  await expect(inspector(page).getByRole('region', { name: 'YAML' })).toContainText('step: hold');
});

test('a run is cancelled', async ({ page }) => {
  await startRun(page, 'gated');
  await expect(log(page)).toContainText('holding');
  await confirm(page, 'Cancel run');
  await expect(runStatus(page)).toHaveText('Cancelled');
  await expect(node(page, 'after')).toContainText('Cancelled');
});

test('a failed run opens on its failure, and resumes from there', async ({ page, server }) => {
  await startRun(page, 'needs-file');
  await expect(runStatus(page)).toHaveText('Failed');
  await expect(inspector(page).getByRole('alert')).toContainText('needed.txt');
  await expect(node(page, 'after')).toContainText('Blocked');

  server.write('needed.txt', 'here now\n');
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(log(page)).toContainText('here now');
  await expect(log(page).getByText('prepared')).toHaveCount(1);

  await node(page, 'read').click();
  await inspector(page).getByRole('button', { name: 'YAML', exact: true }).click();
  await page.getByRole('link', { name: 'Open in the designer' }).click();
  await expect(inspector(page).getByRole('textbox', { name: 'command' })).toHaveValue('cat needed.txt');
});

test('a step that a crash cut off runs again only when a person says so', async ({ page, server, expectedErrors }) => {
  expectedErrors.push(CONNECTION_ERROR);
  await startRun(page, 'gated');
  await expect(log(page)).toContainText('holding');
  await server.stop('SIGKILL');
  await server.start();
  await expect(runStatus(page)).toHaveText('Needs review');

  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByRole('region', { name: 'Needs a person' }).getByRole('link', { name: 'gated' })).toBeVisible();
  await page.getByRole('table', { name: 'Recent runs' }).getByRole('link', { name: 'gated' }).click();
  server.write('open');
  await confirm(page, 'Retry');
  await expect(runStatus(page)).toHaveText('Succeeded');
});

test('a run of 5,000 steps renders only what is in view', async ({ page, server }) => {
  const steps = Array.from({ length: 4999 }, (_, n) => `  - { step: s${n + 1}, agent: set, depends_on: [s${n}] }\n`);
  server.write('routines/long.yaml', `name: long\nworkflow:\n  - { step: s0, agent: set }\n${steps.join('')}`);
  await startRun(page, 'long');
  await expect(runStatus(page)).toHaveText('Succeeded');

  const timeline = page.getByRole('region', { name: 'Timeline' });
  await timeline.press('End');
  await timeline.getByRole('button', { name: 's4999' }).click();
  await expect(node(page, 's4999')).toBeInViewport();
  expect(await page.getByRole('button').count()).toBeLessThan(100);
});
