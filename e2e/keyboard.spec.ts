import { expect, type Page } from '@playwright/test';
import { connection, inspector, node, runStatus, test } from './support/fixtures';
import { press, tabTo } from './support/keyboard';
import { joinAs } from './support/people';
import { FULL_DISK } from './support/routines';

const palette = (page: Page) => page.getByRole('dialog', { name: 'Search and commands' });
const selected = (page: Page) => palette(page).getByRole('option', { selected: true });

async function command(page: Page, text: string, expected: string | RegExp = text): Promise<void> {
  await press(page, 'ControlOrMeta+k');
  await page.keyboard.type(text);
  await expect(selected(page)).toContainText(expected);
  await press(page, 'Enter');
}

test('the keyboard alone finds, runs, reads and edits', async ({ page, browser, server }) => {
  server.write('routines/问候.yaml', 'workflow: [{ step: 你好, agent: set }]');
  server.write('routines/copy.yaml', FULL_DISK);
  const dialog = page.getByRole('dialog');
  const heading = page.getByRole('heading', { level: 1 });
  let runId = '';

  await test.step('the first Tab offers to skip the navigation', async () => {
    await expect(page.getByRole('heading', { name: 'Run your first routine' })).toBeVisible();
    await press(page, 'Tab');
    await expect(page.getByRole('link', { name: 'Skip to the content' })).toBeInViewport();
    await press(page, 'Enter', 'Tab');
    await expect(page.getByRole('main').locator(':focus')).toHaveCSS('outline-style', 'solid');
  });

  await test.step('what is typed while the palette loads is kept, and starts a run', async () => {
    let release = (): void => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route('**/*.js', (route) => held.then(() => route.continue()));
    await press(page, 'ControlOrMeta+k');
    await page.keyboard.type('run needs');
    release();
    await page.unrouteAll({ behavior: 'wait' });
    await expect(selected(page)).toHaveText('Run needs-file');
    await press(page, 'Enter');
    await tabTo(page, dialog.getByRole('button', { name: 'Run', exact: true }));
    await press(page, 'Enter');
    await expect(runStatus(page)).toHaveText('Failed');
    await expect(dialog).toBeHidden();
    runId = page.url().split('/').at(-1) ?? '';
  });

  await test.step("a run's timeline, panes and actions", async () => {
    await press(page, 'k');
    await expect(inspector(page).getByRole('heading', { level: 2 })).toHaveText('prepare');
    const row = page.getByRole('region', { name: 'Timeline' }).getByRole('button', { name: /^after/ });
    await tabTo(page, row);
    await press(page, 'Enter');
    await expect(inspector(page).getByRole('heading', { level: 2 })).toHaveText('after');

    const border = page.getByRole('separator', { name: 'Resize the log' });
    await tabTo(page, border);
    const size = await border.getAttribute('aria-valuenow');
    await press(page, 'ArrowUp');
    await expect(border).not.toHaveAttribute('aria-valuenow', size ?? '');

    await command(page, 'Run again');
    await expect(dialog).toContainText('Run needs-file');
    await press(page, 'Escape');
    await expect(border).toBeFocused();
    await press(page, '?');
    await expect(dialog.getByRole('heading', { level: 3 })).toHaveText(['In a run', 'Everywhere', 'Go to']);
    await press(page, 'Escape');
    await expect(border).toBeFocused();
  });

  await test.step('G then R leaves without running again, and no key fires in a field', async () => {
    await press(page, 'g', 'r');
    await expect(heading).toHaveText('Routines');
    const rows = page.getByRole('list', { name: 'Routines' }).getByRole('listitem');
    await expect(rows.first()).toBeVisible();
    await press(page, 'j', 'j', 'j', 'k');
    await expect(rows.nth(1).getByRole('link').first()).toBeFocused();
    await press(page, '/');
    await page.keyboard.type('go?jk');
    await expect(page.getByText('No routine matches "go?jk"')).toBeVisible();
    await expect(dialog).toBeHidden();
  });

  await test.step('reviews, runs and agents are found', async () => {
    await page.request.post('/api/v1/routines/copy/runs', { data: { wait: true }, headers: { origin: server.url } });
    await command(page, 'send failed');
    await expect(page.getByRole('article', { name: 'Review' })).toContainText('No space left');
    await command(page, 'retry', /^Retry/);
    await expect(dialog.getByRole('button', { name: 'Retry' })).toBeVisible();
    await press(page, 'Escape');
    await command(page, runId.slice(0, 12), runId);
    await expect(page).toHaveURL(`/runs/${runId}`);
    await command(page, 'http');
    await expect(page).toHaveURL('/agents?agent=http');
    await command(page, 'dark');
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  });

  await test.step('the keys of a composition choose and close nothing', async () => {
    await press(page, 'ControlOrMeta+k');
    const field = palette(page).getByRole('combobox');
    await expect(field).toBeFocused();
    const browserProtocol = await page.context().newCDPSession(page);
    await browserProtocol.send('Input.imeSetComposition', { text: '问候', selectionStart: 2, selectionEnd: 2 });
    await expect(selected(page)).toHaveText('问候');
    await press(page, 'Enter', 'Escape');
    await page.keyboard.insertText('问候');
    await expect(field).toHaveValue('问候');
    await expect(field).toHaveAttribute('aria-activedescendant', (await selected(page).getAttribute('id')) ?? '');
    await press(page, 'Enter');
    await expect(node(page, '你好')).toBeVisible();
  });

  await test.step("the text is no trap, and the palette has the canvas's commands", async () => {
    const text = page.getByRole('textbox', { name: /^YAML/ });
    await tabTo(page, text);
    await press(page, 'ControlOrMeta+k');
    await expect(palette(page)).toBeVisible();
    await press(page, 'Escape');
    await expect(text).toBeFocused();
    await press(page, 'Escape', 'Tab');
    await expect(text).not.toBeFocused();
    await command(page, 'Add a step');
    await expect(dialog.getByRole('combobox')).toBeFocused();
    await press(page, 'Escape');
    await expect(page.getByRole('application', { name: 'Canvas' })).toBeFocused();

    await command(page, 'New routine');
    await expect(dialog.getByLabel('Name')).toBeFocused();
    await press(page, 'Enter');
    await expect(heading).toHaveText('new-routine');
    await expect(dialog).toBeHidden();
  });

  await test.step('a viewer on a phone is offered only what they may do', async () => {
    const viewer = await joinAs(browser, server, 'viewer', 'viewer');
    await viewer.setViewportSize({ width: 390, height: 844 });
    await viewer.goto('/');
    await expect(connection(viewer)).toHaveText('Live');
    await viewer.getByRole('button', { name: 'Search and commands' }).click();
    const options = palette(viewer).getByRole('option');
    await expect(options.filter({ hasText: /Secrets|Audit log|New routine/ })).toHaveText([/Secrets/]);
    await viewer.keyboard.type('typed');
    await expect(options).toHaveText(['typed', 'Search all runs for "typed"']);
    await options.last().click();
    await expect(viewer).toHaveURL('/runs?text=typed');
    await viewer.getByRole('button', { name: 'More' }).click();
    await viewer.getByRole('menuitem', { name: 'Workers' }).click();
    await expect(viewer).toHaveURL('/workers');
  });
});
