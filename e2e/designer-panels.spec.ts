import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { inspector, node, test } from './support/fixtures';
import type { Server } from './support/server';

async function open(page: Page, server: Server, text: string, query = '') {
  server.write('routines/forms.yaml', text);
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Routines' }).click();
  await expect(page.getByRole('link', { name: 'forms', exact: true })).toBeVisible();
  await page.goto(`/routines/forms${query}`);
  const panel = inspector(page);
  const file = (): string => readFileSync(join(server.project, 'routines/forms.yaml'), 'utf8');
  return {
    panel,
    file,
    box: (name: string, within = panel): Locator => within.getByRole('textbox', { name, exact: true }),
    press: (name: string, within = panel) => within.getByRole('button', { name, exact: true }).click(),
    choose: (name: string, label: string) => panel.getByRole('combobox', { name, exact: true }).selectOption({ label }),
    /** Types over the name of the row that was just added. */
    async name(text: string): Promise<void> {
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
    },
    /** Saves, and waits until the file passes the check. */
    async saved(check: (text: string) => void): Promise<void> {
      await page.keyboard.press('ControlOrMeta+s');
      await expect(() => check(file())).toPass({ timeout: 30_000 });
    },
  };
}

const AWKWARD = `\ufeff${`# 每日构建
x-common: &quiet
    timeout: 30s
    idempotent: yes     # as in YAML 1.1
inputs:
    count: {type: integer, default: 2}
    title: {type: string, default: hello}
agents:
-   name: pager
    command: [cat]
    input_schema:
        type: object
        properties:
            size: {type: number}
            deep: {type: boolean}
steps:
-   name: fetch
    agent: pager
    <<: *quiet
    x-owner: platform   # not the form's
    description: Gets a page   # stays here
    inputs:
        size: 1.10
-   name: fetch2
    agent: 'set'
    inputs: {zip: "01234",   n: 3, from: "{{ steps.fetch.status }}"}
-   name: tell
    agent: shell
    inputs:
        command: |
            echo one
`.replaceAll('\n', '\r\n')}`;

test('a form changes one value at a time, and never what is being typed', async ({ page, server }) => {
  const { panel, box, press, saved } = await open(page, server, AWKWARD, '?step=fetch');
  let expected = AWKWARD;
  const changes = async (...pairs: [string, string][]): Promise<void> => {
    for (const [from, to] of pairs) expected = expected.replace(from, to);
    await saved((text) => expect(text).toBe(expected));
  };

  await test.step('visiting every field changes nothing', async () => {
    await expect(box('size')).toHaveValue('1.10');
    await expect(box('Timeout')).toHaveValue('30s');
    await expect(panel.getByRole('group', { name: 'Other keys' })).toContainText('x-owner: platform');
    for (const field of await panel.locator('textarea:visible, select:visible').all()) await field.focus();
    await expect(page.getByRole('button', { name: /^Undo/ })).toBeDisabled();
  });

  await test.step('a field that is cleared and typed anew keeps its line, and is undone at once', async () => {
    await box('Description').fill('');
    await page.keyboard.type('Reads');
    await changes(['Gets a page', 'Reads']);
    await page.keyboard.type(' more');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(box('Description')).toHaveValue('Reads');
  });

  await test.step('half a number stays as typed', async () => {
    await box('size').fill('2.');
    await expect(box('size')).toHaveValue('2.');
    await page.keyboard.type('05');
    await changes(['1.10', '2.05']);
  });

  await test.step('a numeric field is offered, and takes, a numeric reference', async () => {
    await page.keyboard.press('Control+Space');
    await expect(page.getByRole('option', { name: 'inputs.count' })).toBeVisible();
    await expect(page.getByRole('option', { name: /inputs\.title|fetch2/ })).toHaveCount(0);
    await page.getByRole('option', { name: 'inputs.count' }).click();
    await expect(box('size')).toBeFocused();
    await expect(box('size')).toHaveAttribute('aria-invalid', 'false');
    await changes(['2.05', '"{{ inputs.count }}"']);
  });

  await test.step('a finding stands beside its field, with its fix', async () => {
    await box('size').fill('{{ inputs.cont }}');
    await expect(box('size')).toHaveAccessibleDescription(/Did you mean "count"/);
    await panel.getByRole('button', { name: /count/ }).click();
    await expect(box('size')).toHaveValue('{{ inputs.count }}');
  });

  await test.step('Enter during a composition belongs to the input method', async () => {
    const input = await page.context().newCDPSession(page);
    await box('Id').selectText();
    await input.send('Input.imeSetComposition', { text: 'zhua', selectionStart: 4, selectionEnd: 4 });
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await input.send('Input.imeSetComposition', { text: '抓取', selectionStart: 2, selectionEnd: 2 });
    await input.send('Input.insertText', { text: '抓取' });
    await expect(box('Id')).toHaveValue('抓取');
    await expect(node(page, 'fetch')).toBeVisible();
    await page.keyboard.press('Enter');
    await expect(box('Id')).toBeFocused();
    await changes(['name: fetch\r', 'name: 抓取\r'], ['steps.fetch.', 'steps.抓取.']);

    await box('Description').selectText();
    await input.send('Input.imeSetComposition', { text: 'du', selectionStart: 2, selectionEnd: 2 });
    await input.send('Input.imeSetComposition', { text: 'duqu', selectionStart: 4, selectionEnd: 4 });
    await input.send('Input.insertText', { text: '读取' });
    await changes(['Reads', '读取']);
  });

  await test.step('a refused name stays in its field, and an unfinished one survives a click elsewhere', async () => {
    await box('Id').fill('fetch2');
    await page.keyboard.press('Enter');
    await expect(box('Id')).toHaveAccessibleDescription(/Another step is named "fetch2"/);
    await box('Id').fill('get');
    await node(page, 'fetch2').click();
    await expect(box('from')).toHaveValue('{{ steps.get.status }}');
    await changes(['name: 抓取', 'name: get'], ['steps.抓取.', 'steps.get.']);
  });

  await test.step('a literal keeps its type', async () => {
    await box('zip').fill('12345');
    await box('n').fill('4');
    await changes(['"01234"', '"12345"'], ['n: 3', 'n: 4']);
  });

  await test.step('a block stays a block, and a picked reference completes a begun one', async () => {
    await node(page, 'tell').click();
    await box('command').press('ControlOrMeta+End');
    await page.keyboard.type('\necho {{ run.i');
    await page.keyboard.press('Control+Space');
    await expect(page.getByRole('combobox', { name: 'Insert a reference' })).toHaveValue('run.i');
    await page.getByRole('option', { name: 'run.id' }).click();
    await changes(['echo one\r\n', 'echo one\r\n            echo {{ run.id }}\r\n']);
  });

  await test.step('several steps get a summary', async () => {
    await node(page, 'get').click({ modifiers: ['Shift'] });
    await expect(panel.getByRole('heading', { name: '2 steps' })).toBeVisible();
    await press('Routine');
  });

  await test.step('broken text makes the form read-only', async () => {
    server.write('routines/forms.yaml', `${expected}oops: [`);
    await expect(panel).toContainText('Read-only');
    await expect(box('Description')).toBeDisabled();
  });
});

test('a whole routine is written in the forms, and runs', async ({ page, server }) => {
  const start = 'workflow:\n  - step: first\n    agent: set\n  - step: second\n    agent: set\n';
  const { panel, box, press, choose, name, saved } = await open(page, server, start, '?view=canvas');

  await box('Description').fill('Counts.');
  await press('Add input');
  await name('level');
  await choose('Type of level', 'integer');
  await press('Details of level');
  await box('Default').fill('2');
  for (const choice of ['1', '2']) {
    await press('Add to Choices');
    await page.keyboard.type(choice);
  }
  await box('Timeout').fill('5m');

  await press('Add a program agent');
  await name('echo');
  await box('Command 1').fill('cat');
  await press('Add variable');
  await name('LEVEL');
  await box('LEVEL').fill('{{ level }}');
  await press('Add field to input');
  await name('rows');
  await choose('Type of rows', 'list');
  await choose('Type of rows item', 'object');
  await press('Add field to rows item');
  await name('n');
  await choose('Type of n', 'integer');
  await press('Add field to output');
  await name('rows');
  await panel.getByRole('region', { name: 'output' }).getByLabel('Type of rows').selectOption('list');

  await node(page, 'first').click();
  await choose('Agent', 'echo');
  await expect(box('rows')).toHaveAccessibleDescription(/needs the input "rows"/);
  await choose('Type of rows', 'list');
  await press('Add to rows');
  await box('rows 1.n').fill('{{ inputs.level }}');
  await press('Add check');
  await page.keyboard.type('output.rows.size == 1');
  await choose('Heal', 'Always');
  await box('Attempts').fill('2');
  await panel.getByRole('switch', { name: 'Continue on error' }).click();

  await node(page, 'second').click();
  await press('Wait for a step');
  await page.getByRole('option', { name: 'first' }).click();
  await box('If').fill('level > 1');
  await press('Add input');
  await name('done');
  await box('done').fill('true');

  await press('Routine');
  await press('Add output');
  await name('rows');
  await press('Insert a reference');
  await page.keyboard.type('first rows');
  await page.keyboard.press('Enter');
  await box('Name of level').fill('depth');
  await page.keyboard.press('Enter');

  const objectOf = (properties: object) => ({ type: 'object', required: Object.keys(properties), properties });
  await saved((text) =>
    expect(parse(text)).toEqual({
      description: 'Counts.',
      inputs: { depth: { type: 'integer', default: 2, enum: [1, 2] } },
      constraints: { timeout: '5m' },
      agents: [
        {
          name: 'echo',
          command: ['cat'],
          env: { LEVEL: '{{ depth }}' },
          input_schema: objectOf({ rows: { type: 'array', items: objectOf({ n: { type: 'integer' } }) } }),
          output_schema: objectOf({ rows: { type: 'array' } }),
        },
      ],
      workflow: [
        {
          step: 'first',
          agent: 'echo',
          inputs: { rows: [{ n: '{{ inputs.depth }}' }] },
          check: 'output.rows.size == 1',
          heal: { max_attempts: 2 },
          continue_on_error: true,
        },
        { step: 'second', agent: 'set', depends_on: ['first'], if: 'depth > 1', inputs: { done: true } },
      ],
      outputs: { rows: '{{ workflow.first.output.rows }}' },
    }),
  );
  expect(JSON.parse(server.command('run', 'forms', '--json')).outputs).toEqual({ rows: [{ n: 2 }] });
});

test('a scheduled report is picked together', async ({ page, server }) => {
  const text = `workflow:
  - { step: count, agent: shell, inputs: { command: "echo '{\\"total\\": 42}'", parse: json } }
  - { step: report, agent: set }
`;
  const { panel, press, choose, name, saved } = await open(page, server, text);
  await press('Choose a value', panel.getByRole('group', { name: 'Schedule' }));
  await page.getByRole('option', { name: /Monday through Friday/ }).click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await press('Run', page.getByRole('dialog'));
  await expect(page.getByRole('status', { name: 'Run status' })).toHaveText('Succeeded');

  await press('Add an artifact: File');
  await choose('Produced by', 'count');
  await choose('Produced by', 'report');
  await node(page, 'report').click();
  await press('Remove report');
  await press('Produce an artifact');
  await page.getByRole('listbox').getByRole('option', { name: 'report' }).click();
  await press('Produce an artifact');
  await page.getByRole('option', { name: /^New file/ }).click();
  await press('Add input');
  await name('total');
  await panel.getByRole('button', { name: 'Insert a reference' }).first().click();
  await page.getByRole('option', { name: /^workflow.count.output.json.total/ }).click();
  await saved((file) => {
    const { schedule, workflow, artifacts } = parse(file);
    expect(schedule).toBe('0 9 * * MON-FRI');
    expect(workflow.map(({ outputs }: { outputs?: string[] }) => outputs)).toEqual([undefined, ['report', 'report-2']]);
    expect(artifacts[1]).toEqual({ name: 'report-2', type: 'file', path: 'out/report-2.md' });
    expect(workflow[1].inputs).toEqual({ total: '{{ workflow.count.output.json.total }}' });
  });
});
