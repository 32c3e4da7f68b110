import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import { confirm, inspector, node, runStatus, startRun, test } from './support/fixtures';
import { joinAs } from './support/people';

const SHIP = `name: ship
workflow:
  - step: build
    agent: shell
    inputs:
      command: echo old build
  - step: gate
    agent: approval
    depends_on: build
    inputs:
      title: Ship it?
      approvers: [ops, owner]
      quorum: 2
`;

const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });
const dialog = (page: Page): Locator => page.getByRole('dialog');
const review = (page: Page): Locator => page.getByRole('article', { name: 'Review' });
const approvals = (page: Page): Locator => page.getByRole('region', { name: 'Approvals' });
const standing = (page: Page): Locator => page.getByRole('status', { name: 'Publishing state' });

async function fromFileMenu(page: Page, item: string): Promise<void> {
  await button(page, 'File').click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('one edits a protected routine, two approve, it runs, a gate needs two, and the log tells it', async ({
  page: owner,
  browser,
  server,
}) => {
  server.write('routines/ship.yaml', SHIP);
  const onDisk = (): string => readFileSync(join(server.project, 'routines/ship.yaml'), 'utf8');
  const editor = await joinAs(browser, server, 'editor', 'author', ['ops']);
  const checker = await joinAs(browser, server, 'checker', 'operator', ['ops']);
  const faults: Error[] = [];
  for (const page of [editor, checker]) page.on('pageerror', (error) => faults.push(error));

  await test.step('the admin protects it', async () => {
    await owner.goto('/routines/ship?view=canvas');
    await fromFileMenu(owner, 'Protect…');
    await expect(owner.getByLabel('Approvals needed')).toHaveValue('2');
    await button(dialog(owner), 'Protect').click();
    await expect(standing(owner)).toHaveText('Published · v1 runs');
  });

  await test.step('a save is a draft, which leaves the file alone', async () => {
    await editor.goto('/routines/ship?view=canvas&step=build');
    await inspector(editor).getByLabel('command', { exact: true }).fill('echo new build');
    await editor.keyboard.press('ControlOrMeta+s');
    await expect(editor.getByText('Version 2 is a draft by editor.')).toBeVisible();
    await expect(standing(owner)).toHaveText('Draft · v1 runs');
    expect(onDisk()).toBe(SHIP);
    await button(editor, /^Run draft/).click();
    await expect(dialog(editor)).toContainText('This is a draft');
    await button(dialog(editor), 'Cancel').click();
  });

  await test.step('an operator can look, and change nothing', async () => {
    await checker.goto('/routines/ship?view=canvas');
    await node(checker, 'build').click();
    await checker.keyboard.press('Delete');
    await expect(inspector(checker).getByLabel('command', { exact: true })).toBeDisabled();
    await expect(node(checker, 'build')).toBeVisible();
    await expect(button(checker, /^(Save|Add step|Request to publish|Undo)/)).toHaveCount(0);
    await expect(button(checker, /^Run v1/)).toBeVisible();
  });

  await test.step('the editor asks, and cannot approve', async () => {
    await button(editor, 'Request to publish').click();
    await editor.getByLabel('Note').fill('Builds the new way');
    await button(dialog(editor), 'Request to publish').click();
    await editor.getByRole('link', { name: 'View the request' }).click();
    await expect(button(review(editor), /^Approve/)).toHaveAttribute('title', /cannot approve your own change/);
    await expect(approvals(editor)).toContainText(/Can approve: (checker.*owner|owner.*checker)/);
  });

  await test.step('two others see the change, and approve it', async () => {
    await Promise.all([checker.goto('/reviews'), owner.goto('/reviews')]);
    await expect(review(checker)).toContainText('Builds the new way');
    await expect(review(checker).getByRole('list', { name: 'Changes to the graph' })).toHaveText(
      'changed step build: inputs',
    );
    await expect(review(checker).locator('ins')).toHaveText(/echo new build/);
    await confirm(checker, 'Approve');
    await expect(approvals(owner)).toContainText('1 of 2');
    expect(onDisk()).toBe(SHIP);
    await confirm(owner, 'Approve');
    await expect(approvals(editor)).toContainText('2 of 2');
    await expect(review(editor)).toContainText('Approved by checker and owner');
    expect(onDisk()).toContain('echo new build');
  });

  await test.step('it runs, and its gate needs the two who did not start it', async () => {
    await startRun(editor, 'ship');
    await expect(editor.getByText('new build', { exact: true }).first()).toBeVisible();
    await Promise.all([checker.goto('/reviews'), owner.goto('/reviews')]);
    await expect(review(checker)).toContainText('Ship it?');
    await confirm(checker, 'Approve');
    await expect(approvals(owner)).toContainText('1 of 2');
    await expect(runStatus(editor)).not.toHaveText('Succeeded');
    await confirm(owner, 'Approve');
    await expect(runStatus(editor)).toHaveText('Succeeded');
  });

  await test.step('an admin rolls it back in one click', async () => {
    await editor.goto('/routines/ship?view=canvas');
    await expect(standing(editor)).toHaveText('Published · v2 runs');
    await fromFileMenu(editor, 'Publications');
    await expect(dialog(editor)).toContainText('Rolling back needs the admin role.');
    await editor.keyboard.press('Escape');
    await owner.goto('/routines/ship?view=canvas');
    await fromFileMenu(owner, 'Publications');
    await button(owner, 'Roll back to version 1').click();
    await expect(standing(editor)).toHaveText('Published · v1 runs');
    expect(onDisk()).toBe(SHIP);
  });

  await owner.goto('/settings/audit');
  const story = [
    /owner protected ship/,
    /editor saved .*ship/,
    /editor asked to publish .*ship/,
    /checker approved/,
    /owner .*published .*ship/,
    /editor started .*ship/,
    /checker approved .*Ship it\?/,
    /owner approved .*Ship it\?/,
    /owner rolled .*ship/,
  ];
  await expect(owner.getByRole('list', { name: 'Entries' }).getByRole('listitem')).toContainText(story.toReversed());
  expect(faults).toEqual([]);
});
