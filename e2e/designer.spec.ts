import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import { inspector, log, node, runStatus, test } from './support/fixtures';
import { press, tabTo } from './support/keyboard';
import type { Server } from './support/server';

const EMPTY = '# Built on the canvas.\nname: built\nworkflow: []\n';

const canvas = (page: Page): Locator => page.getByRole('application', { name: 'Canvas' });
const text = (page: Page): Locator => page.getByRole('region', { name: 'YAML' });
const edge = (page: Page, from: string, to: string): Locator => page.locator(`[data-from="${from}"][data-to="${to}"]`);
const selected = (page: Page): Locator => page.locator('.react-flow__node.selected');
const field = (page: Page, name: string): Locator => inspector(page).getByRole('textbox', { name, exact: true });
const button = (scope: Page | Locator, name: string): Locator => scope.getByRole('button', { name, exact: true });
const onDisk = (server: Server, name: string): string =>
  readFileSync(join(server.project, `routines/${name}.yaml`), 'utf8');

/** Where it is once it has stopped moving. */
async function boxOf(locator: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  await locator.hover();
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not drawn.`);
  return box;
}

async function dragConnection(page: Page, from: string, to: string): Promise<void> {
  const target = await boxOf(node(page, to));
  const source = await boxOf(node(page, from));
  await page.mouse.move(source.x + source.width / 2, source.y + source.height);
  await page.mouse.down();
  await page.mouse.move(target.x + target.width / 4, target.y + target.height / 2, { steps: 4 });
  await page.mouse.up();
}

test('a routine is built, run and saved by mouse alone', async ({ page, server }) => {
  server.write('routines/built.yaml', EMPTY);
  await page.goto('/routines/built');
  const shell = page.getByRole('dialog').getByRole('option', { name: /^shell/ });
  const rename = async (from: string, to: string): Promise<void> => {
    await node(page, from).dblclick();
    await page.getByRole('textbox', { name: `Rename ${from}` }).fill(to);
    await page.locator('.react-flow__pane').click({ position: { x: 10, y: 300 } });
  };

  await button(page, 'Add the first step').click();
  await shell.click();
  await field(page, 'command').fill('printf hello');
  await rename('shell', 'greet');

  await button(page, 'Add step').click();
  await shell.dragTo(canvas(page), { targetPosition: { x: 240, y: 520 } });
  await field(page, 'command').fill('echo said {{ workflow.greet.output.stdout }}');
  await expect(edge(page, 'greet', 'shell').locator('text')).toHaveText('stdout');

  // The dropped step stays where it was dropped, also under a new name and after a reload.
  const placeOf = (step: string): Promise<string> => node(page, step).evaluate(({ style }) => style.transform);
  const dropped = await placeOf('shell');
  const kept = page.waitForResponse((response) => response.request().postData()?.includes('"say"') ?? false);
  await rename('shell', 'say');
  await kept;
  await page.reload();
  expect(await placeOf('say')).toBe(dropped);
  await button(page, 'Tidy up').click();
  await expect.poll(() => placeOf('say')).not.toBe(dropped);

  await button(page, 'Add step').click();
  await page.getByRole('dialog').getByRole('option', { name: /^set/ }).click();
  await dragConnection(page, 'say', 'set');
  await expect(edge(page, 'say', 'set')).toBeAttached();
  await dragConnection(page, 'set', 'greet');
  await expect(page.getByText(/wait for each other/)).toBeVisible();

  await edge(page, 'say', 'set').hover();
  await button(page, 'Insert a step between say and set').click();
  await page.getByRole('dialog').getByRole('option', { name: /^http/ }).click();
  await expect(node(page, 'http').getByRole('img', { name: '1 problem' })).toBeVisible();
  await expect(edge(page, 'say', 'set')).toHaveCount(0);
  await button(page, 'Undo').click();

  await button(page, 'Run').click();
  await button(page.getByRole('dialog'), 'Run').click();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(node(page, 'set')).toContainText('Done');
  await expect(log(page)).toContainText('said hello');
  await node(page, 'say').click();
  await expect(page.getByRole('region', { name: 'Output of say' })).toContainText('said hello');
  expect(onDisk(server, 'built')).toBe(EMPTY);

  await page.getByRole('button', { name: /^Save/ }).click();
  await expect
    .poll(() => onDisk(server, 'built'))
    .toBe(`# Built on the canvas.
name: built
workflow:
  - step: greet
    agent: shell
    inputs:
      command: printf hello
  - step: say
    agent: shell
    inputs:
      command: echo said {{ workflow.greet.output.stdout }}
  - step: set
    agent: set
    depends_on: [say]
`);
  await button(page, 'Recent runs').click();
  await expect(page.getByRole('table', { name: 'Recent runs' }).getByRole('link')).toHaveCount(1);
});

test('a routine is built, run and saved by keyboard alone', async ({ page, server }) => {
  server.write('routines/built.yaml', EMPTY);
  await page.goto('/routines/built?view=canvas');
  async function answer(key: string, words: string): Promise<void> {
    await press(page, key);
    await page.keyboard.type(words);
    await press(page, 'Enter');
  }
  async function addCommand(id: string, command: string): Promise<void> {
    await answer('a', 'shell');
    await expect(selected(page)).toContainText('shell');
    await answer('F2', id);
    await press(page, 'Enter');
    await tabTo(page, field(page, 'command'));
    await page.keyboard.type(command);
    await press(page, 'Escape');
    await expect(canvas(page)).toBeFocused();
  }

  await tabTo(page, canvas(page));
  await addCommand('first', 'echo one');
  await addCommand('second', 'cat absent.txt');
  await press(page, 'Escape');
  await addCommand('third', 'echo three');
  await answer('/', 'first');
  await answer('c', 'third');
  await expect(edge(page, 'first', 'third')).toBeAttached();
  await answer('x', 'third');
  await expect(edge(page, 'first', 'third')).toHaveCount(0);
  await press(page, 'ArrowDown');
  await answer('c', 'third');

  await press(page, 'Shift+ArrowUp', 'ControlOrMeta+c', 'ControlOrMeta+v');
  await expect(edge(page, 'first-2', 'second-2')).toBeAttached();
  await press(page, 'ControlOrMeta+x');
  await answer('/', 'third');
  await press(page, 'ControlOrMeta+d');
  await expect(selected(page)).toContainText('third-2');
  await press(page, 'Delete', 'ControlOrMeta+z');
  await expect(node(page, 'third-2')).toBeVisible();
  await press(page, 'ControlOrMeta+Shift+z');

  async function run(): Promise<void> {
    await press(page, 'r');
    await expect(button(page.getByRole('dialog'), 'Run')).toBeFocused();
    await press(page, 'Enter');
  }
  await run();
  await expect(runStatus(page)).toHaveText('Failed');
  await expect(selected(page)).toContainText('second');
  await expect(text(page).getByRole('textbox')).toBeFocused();
  await expect(node(page, 'third')).toContainText('Blocked');

  server.write('absent.txt', 'two\n');
  await press(page, 'Escape', 'Shift+Tab');
  await run();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await press(page, 'ControlOrMeta+s');
  await expect
    .poll(() => onDisk(server, 'built'))
    .toBe(`# Built on the canvas.
name: built
workflow:
  - step: first
    agent: shell
    inputs:
      command: echo one
  - step: second
    agent: shell
    depends_on: [first]
    inputs:
      command: cat absent.txt
  - step: third
    agent: shell
    depends_on: [second]
    inputs:
      command: echo three
`);
});

test('the address opens a step or a line, broken text keeps the last graph, and Delete takes what is selected', async ({
  page,
}) => {
  await page.goto('/routines/needs-file?step=read');
  await expect(selected(page)).toContainText('read');
  await page.goto('/routines/needs-file?line=11&view=canvas');
  await expect(page).toHaveURL(/step=after/);
  await expect(text(page).getByRole('textbox')).toBeFocused();

  await page.keyboard.insertText('@');
  await expect(canvas(page).getByRole('status')).toContainText('read-only');
  await expect(button(page, 'Add step')).toBeDisabled();
  await node(page, 'read').click();
  await press(page, 'Delete');
  await expect(page.locator('.react-flow__node')).toHaveCount(3);
  await button(page, 'Undo').click();
  await expect(button(page, 'Add step')).toBeEnabled();

  await edge(page, 'prepare', 'read').click();
  await press(page, 'Delete');
  await expect(text(page)).not.toContainText('depends_on');
  await node(page, 'read').dblclick();
  await page.keyboard.type('after');
  await press(page, 'Enter');
  await expect(canvas(page).getByRole('alert')).toContainText('Another step is named "after"');
  await press(page, 'Escape');

  await node(page, 'prepare').click();
  await node(page, 'after').click({ modifiers: ['Shift'] });
  await expect(selected(page)).toHaveCount(2);
  await press(page, 'Delete');
  await expect(page.locator('.react-flow__node')).toHaveCount(1);
  await expect(text(page)).not.toContainText('prepare');
});
