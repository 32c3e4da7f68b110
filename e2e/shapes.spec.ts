import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { inspector, log, node, runStatus, startRun, test } from './support/fixtures';

const GREET = `
inputs: { name: { type: string } }
workflow: [{ step: say, agent: set, inputs: { text: "hello {{ inputs.name }}" } }]
outputs: { text: "{{ workflow.say.output.text }}" }
`;

const SHAPES = `
agents:
  - { name: echo, command: [cat], config: { region: eu } }
workflow:
  - { step: many, agent: set, for_each: "{{ (0..499) }}", inputs: { n: "{{ item }}" } }
  - step: few
    agent: shell
    for_each: [a, b, c]
    inputs: { command: "echo checking {{ item }}; test {{ item }} != c -o -e mended" }
  - step: count
    agent: echo
    repeat: { until: output.n == 3, max: 5 }
    inputs: { n: "{{ previous.n | default: 0 | plus: 1 }}" }
  - { step: call, agent: greet, inputs: { name: world } }
`;

test('fan-outs, repeats, child runs and config, from the run page to the designer', async ({ page, server }) => {
  server.write('routinely.yaml', 'config: { region: us }');
  server.write('routines/greet.yaml', GREET);
  server.write('routines/shapes.yaml', SHAPES);
  await startRun(page, 'shapes');
  const panel = inspector(page);
  const elements = panel.getByRole('region', { name: 'Elements' });

  await test.step('the run opens on the element that failed, and only that runs again', async () => {
    await expect(runStatus(page)).toHaveText('Failed');
    await expect(node(page, 'few')).toContainText('1 of 3 failed');
    await expect(elements.getByRole('button')).toHaveText([/\[2\] Failed c/, /\[0\] Succeeded a/, /\[1\] Succeeded b/]);
    await expect(panel.getByRole('region', { name: 'Item' })).toContainText('c');
    await log(page).getByRole('button', { name: 'Only few[2]' }).click();
    await expect(log(page)).toContainText('checking c');
    await expect(log(page)).not.toContainText('checking a');
    server.write('mended');
    await page.getByRole('button', { name: 'Resume', exact: true }).click();
    await expect(runStatus(page)).toHaveText('Succeeded');
    await node(page, 'few').click();
    await elements.getByRole('button', { name: '[1]' }).click();
    await expect(panel.getByRole('heading', { level: 2 })).toHaveText('few[1]');
    await expect(panel.getByRole('group', { name: 'Attempt' })).toBeHidden();
    await page.keyboard.press('j');
    await expect(panel.getByRole('group', { name: 'Attempt' })).toContainText('Attempt 2');
  });

  await test.step('a long list is drawn in part, and the address holds the element and the filter', async () => {
    await page.goto(`${new URL(page.url()).pathname}?step=many[400]&elements=succeeded`);
    await expect(panel.getByRole('button', { name: 'Succeeded 500', pressed: true })).toBeVisible();
    await expect(elements.getByRole('button', { pressed: true })).toContainText('[400]');
    expect(await elements.getByRole('button').count()).toBeLessThan(100);
    await expect(panel.getByRole('region', { name: 'Output' })).toContainText('400');
  });

  await test.step('rounds, and config with its origin', async () => {
    await node(page, 'count').click();
    await expect(panel.getByRole('region', { name: 'Rounds' }).getByRole('button')).toHaveText([
      /n: 1/,
      /n: 2/,
      /n: 3/,
    ]);
    await page.keyboard.press('Escape');
    await expect(panel.getByRole('region', { name: 'Project' })).toContainText(/routinely\.yaml.*region.*us/);
    await expect(panel.getByRole('region', { name: 'Agent echo' })).toContainText(/eu.*Overrides the project/);
  });

  await test.step('a child run is linked both ways, and listed only when asked for', async () => {
    await node(page, 'call').getByRole('link').click();
    await expect(panel).toContainText('hello world');
    await page.getByRole('link', { name: 'Parent run' }).click();
    await expect(panel.getByRole('region', { name: 'Child run' })).toContainText('greet');
    await page.getByRole('link', { name: 'Runs', exact: true }).first().click();
    const runs = page.getByRole('table', { name: 'Runs' }).getByRole('link');
    await expect(runs).toHaveText(['shapes']);
    await page.getByRole('switch', { name: 'Child runs' }).click();
    await expect(runs).toHaveText(['greet', 'shapes']);
  });

  await test.step('the designer gives a step its shape, and opens a routine from its step', async () => {
    await page.goto('/routines/shapes?step=call');
    const cache = panel.getByRole('textbox', { name: 'Cache' });
    await cache.fill('1h');
    await expect(node(page, 'call').getByRole('img', { name: 'Its output may be reused' })).toBeVisible();
    await cache.fill('');
    await cache.press('Enter');
    await panel.getByText('Fan out or repeat').click();
    const fields = { 'For each': '{{ workflow.many.output }}', 'At a time': '2', 'Max rounds': '4' };
    for (const [name, text] of Object.entries({ ...fields, 'Repeat until': 'output.text != ""' })) {
      await panel.getByRole('textbox', { name, exact: true }).fill(text);
    }
    await expect(node(page, 'call').getByRole('img', { name: 'One call for each element' })).toBeVisible();
    await page.keyboard.press('ControlOrMeta+s');
    await expect
      .poll(() => parse(readFileSync(join(server.project, 'routines/shapes.yaml'), 'utf8')).workflow[3])
      .toMatchObject({
        for_each: '{{ workflow.many.output }}',
        max_parallel: 2,
        repeat: { until: 'output.text != ""', max: 4 },
      });
    await node(page, 'call').getByRole('link', { name: 'Open the routine greet' }).click();
    await expect(node(page, 'say')).toBeVisible();
    await page.getByRole('button', { name: 'Add step' }).click();
    await expect(page.getByRole('option', { name: 'shapes' })).toBeVisible();
    await expect(page.getByRole('option', { name: /^greet/ })).toBeHidden();
    await page.goto('/agents?agent=greet');
    await expect(
      page.getByRole('article', { name: 'Agent greet' }).getByRole('link', { name: 'shapes' }),
    ).toBeVisible();
  });
});
