import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import { inspector, log, node, runStatus, startRun, test } from './support/fixtures';
import { joinAs } from './support/people';

const SHIP = `name: ship
workflow:
  - step: build
    agent: shell
    inputs:
      command: echo built >> builds.txt; printf 1.2.0
  - step: tag
    agent: shell
    if: workflow.build.output.stdout != ''
    inputs:
      command: echo tagged {{ workflow.build.output.stdout }}
outputs:
  version: "{{ workflow.build.output.stdout }}"
`;

const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });

test('a run becomes a test, a change is tested, replayed and tried, and its request shows it', async ({
  page,
  browser,
  server,
}) => {
  server.write('routines/ship.yaml', SHIP);
  const onDisk = (file: string): string => readFileSync(join(server.project, file), 'utf8');
  const [tests, replay] = ['Tests', 'Replay'].map((name) => page.getByRole('region', { name, exact: true })) as [
    Locator,
    Locator,
  ];
  const tally = tests.getByRole('status', { name: 'Tally' });
  const dialog = page.getByRole('dialog');
  const openPanel = (name: string) => button(page.getByRole('group', { name: 'Panel' }), name).click();
  const line = (within: Locator, text: string): Locator => within.locator('.view-line', { hasText: text });
  async function typeAfter(within: Locator, text: string, typed: string, back = 0): Promise<void> {
    await line(within, text).first().click();
    await page.keyboard.press('End');
    for (let count = 0; count < back; count++) await page.keyboard.press('ArrowLeft');
    await page.keyboard.insertText(typed);
  }
  const yaml = page.getByRole('region', { name: 'YAML' });

  await startRun(page, 'ship');
  await expect(runStatus(page)).toHaveText('Succeeded');
  const runId = new URL(page.url()).pathname.split('/').at(-1) as string;

  await test.step('one click saves the run as a test, which passes', async () => {
    await button(page, 'Save as test').click();
    await button(page, 'Open').click();
    await expect(tally).toHaveText('1 passed');
    await expect(tests.getByRole('list', { name: 'Path taken' }).getByRole('listitem')).toHaveText([
      'build succeeded',
      'tag succeeded',
    ]);
  });

  await test.step('an unsaved change fails it with a diff, and the replay names the run', async () => {
    await typeAfter(yaml, 'if:', '1.2.0', 1);
    await expect(tally).toHaveText('1 failed');
    await expect(tests.getByRole('list', { name: 'Test results' }).locator('ins').first()).toContainText('skipped');
    await openPanel('Replay');
    const turned = replay.getByRole('list', { name: 'Would take another path' });
    await expect(turned.getByRole('link', { name: runId })).toHaveAttribute('href', `/runs/${runId}?step=tag`);
    await button(page, 'Undo').click();
    await expect(replay.getByRole('status')).toContainText('1 run replayed: 1 same.');
  });

  await test.step('one step really runs, unsaved, on what the run before gave it', async () => {
    await node(page, 'tag').click();
    await inspector(page)
      .getByLabel('command', { exact: true })
      .fill('echo released {{ workflow.build.output.stdout }}');
    await button(page, 'Test this step').click();
    await expect(dialog).toContainText('The step really runs');
    await expect(dialog.getByRole('region', { name: 'Pinned values' })).toContainText('1.2.0');
    await button(dialog, 'Run the step').click();
    await expect(runStatus(page)).toHaveText('Succeeded');
    await expect(log(page).getByText('released 1.2.0', { exact: true })).toBeVisible();
    await expect(node(page, 'build')).toContainText('From a past run');
    expect(onDisk('builds.txt')).toBe('built\n');
    await button(page, 'Undo').click();
  });

  await test.step('unsaved tests outlast a reload, and a stale save overwrites nothing', async () => {
    await openPanel('Tests');
    await typeAfter(tests, 'tests:', ' # mine');
    await expect(button(tests, 'Save tests')).toBeEnabled();
    const theirs = `${onDisk('routines/ship.test.yaml')}# theirs\n`;
    server.write('routines/ship.test.yaml', theirs);
    await page.reload();
    await line(tests, '# mine').click();
    await page.keyboard.press('ControlOrMeta+s');
    await expect(dialog).toContainText('Nothing has been overwritten');
    expect(onDisk('routines/ship.test.yaml')).toBe(theirs);
    await button(dialog, 'Merge and save').click();
    await expect(dialog).toBeHidden();
    expect(onDisk('routines/ship.test.yaml')).toBe(theirs.replace('tests:', 'tests: # mine'));
    await expect(button(tests, 'Save tests')).toBeDisabled();
  });

  await test.step('a request shows the tests and the replay, before it can be approved', async () => {
    const checker = await joinAs(browser, server, 'checker', 'operator');
    await button(page, 'File').click();
    await page.getByRole('menuitem', { name: 'Protect…' }).click();
    await expect(page.getByLabel('Approvals needed'), 'two people can give no more').toHaveValue('1');
    await button(dialog, 'Protect').click();
    await button(page, 'File').click();
    await expect(page.getByRole('menuitem', { name: 'Rename…' })).toContainText('It is protected');
    await page.keyboard.press('Escape');
    await typeAfter(yaml, 'name: ship', ' # reviewed');
    await page.keyboard.press('ControlOrMeta+s');
    await button(page, 'Request to publish').click();
    await button(dialog, 'Request to publish').click();
    await expect(page.getByRole('link', { name: 'View the request' })).toBeVisible();

    let release = (): void => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    await checker.route('**/publishing.get?*', (route) => held.then(() => route.continue()));
    await checker.goto('/reviews');
    await expect(button(checker, /^Approve/)).toBeDisabled();
    release();
    await expect(checker.getByRole('region', { name: 'Tests' })).toContainText('1 passed');
    await expect(checker.getByRole('region', { name: 'Replay' })).toContainText('1 run replayed: 1 same.');
    expect(await checker.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0);
    await expect(button(checker, /^Approve/)).toBeEnabled();

    server.command('people', 'set', 'checker', '--role', 'viewer');
    await checker.goto('/reviews');
    await expect(button(checker, 'All open')).toHaveAttribute('aria-pressed', 'true');
    await expect(checker.getByRole('region', { name: 'Tests' })).toContainText('1 passed');
    await checker.goto('/routines/ship?view=canvas&panel=tests');
    await expect(line(checker.getByRole('region', { name: 'Tests' }), '# mine')).toBeVisible();
    await expect(button(checker, /^(Run tests|Save tests|Replay)$/)).toHaveCount(0);
    await checker.close();
  });

  await test.step('a first test is written from nothing, with the stand-in that it lacks', async () => {
    server.write(
      'routines/fresh.yaml',
      'workflow:\n  - { step: make, agent: shell, inputs: { command: touch made.txt } }\n',
    );
    await page.goto('/routines/fresh?view=canvas&panel=tests');
    await button(tests, 'Write a test').click();
    await button(tests, 'Add it').click();
    await expect(tally).toHaveText('1 passed');
    await button(tests, 'Save tests').click();
    await expect(tests.getByText('Unsaved')).toBeHidden();
    expect(onDisk('routines/fresh.test.yaml')).toContain('make:');
    expect(existsSync(join(server.project, 'made.txt'))).toBe(false);
  });
});
