import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import {
  bash,
  edit,
  read,
  startMessagesServer,
  submit,
  thinking,
} from '../server/agents/model/testing/messages-server';
import { test as base, inspector, runStatus, startRun } from './support/fixtures';

const test = base.extend({
  model: async ({ host: _ }, use) => {
    const replies = [];
    const model = await startMessagesServer(() => replies.shift());
    await use({ ...model, replies });
    await model.close();
  },
  serverEnv: ({ model }, use) => use(model.env),
});

const ROUTINE = [
  '\uFEFFagents:  # 修理',
  '  - name: fixer',
  '    tools: [Read, Edit, Bash]',
  '    write_paths: [sum.js]',
  '    permissions: { ask: ["Bash(cat *)"] }',
  'workflow:',
  '  - step: fix',
  '    agent: fixer',
  '    inputs: { task: Make sum add. }',
  '',
].join('\r\n');

test('a conversation is watched and approved, and a described change is accepted', async ({ page, server, model }) => {
  server.write('routines/mend.yaml', ROUTINE);
  server.write('sum.js', 'export const sum = (a, b) => a - b;\n');
  const conversation = inspector(page).getByRole('region', { name: 'Conversation' });

  await test.step('the turn under way, a retry, an edit and an ask', async () => {
    model.replies.push(
      { content: 'Let me **look** first.\nAnd', breakOff: 'hang' },
      [thinking('The sign may be wrong.'), read('sum.js'), read('.env')],
      ['It subtracts. <img src=x onerror=alert(1)>', edit('sum.js', 'a - b', 'a + b'), bash('cat sum.js')],
      { content: 'It adds now.', usage: { cache_read_input_tokens: 12_000 } },
    );
    await startRun(page, 'mend');
    await expect(conversation.getByRole('region', { name: 'Task' })).toContainText('Make sum add.');
    await expect(conversation.getByRole('article', { name: 'Turn under way' }).locator('strong')).toHaveText('look');
    model.requests[0].socket.destroy();

    await expect(conversation.getByRole('button', { name: /Bash cat sum.js Waits for a person/ })).toBeVisible();
    await expect(conversation).toContainText('ECONNRESET');
    await expect(conversation).toContainText('<img src=x');
    await expect(conversation.getByRole('button', { name: /Read .env Refused/ })).toBeVisible();
    await expect(conversation.getByRole('insertion')).toHaveText('export const sum = (a, b) => a + b;');
    await conversation.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();

    await expect(runStatus(page)).toHaveText('Succeeded');
    await expect(conversation).toContainText('approved the tool call');
    await expect(conversation.getByRole('article').last()).toContainText(/It adds now.*12k cached.*\$0\.\d+/);
  });

  await test.step('its cost is on the list of routines', async () => {
    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Routines' }).click();
    await expect(page.getByRole('listitem').filter({ hasText: 'mend.yaml' })).toContainText(/\$0\.\d+last 30 days/);
  });

  await test.step('a change is mended by the checker, and laid over what was typed meanwhile', async () => {
    const added = 'outputs:\n  said: "{{ workflow.fix.output }}"\n';
    const change = (old, fresh) => submit({ summary: 'Added an output.', edits: [{ old, new: fresh }] });
    let answer = () => {};
    model.replies.push(
      change('add. }\n', `add. }\n${added.replace('fix', 'fox')}`),
      new Promise((resolve) => (answer = () => resolve(change('fox', 'fix')))),
    );
    await page.getByRole('link', { name: 'mend', exact: true }).click();
    await page.getByRole('button', { name: 'Describe it' }).click();
    const pane = page.getByRole('complementary', { name: 'Describe it' });
    await pane.getByRole('textbox').fill('Give back what it said');
    await page.keyboard.press('Enter');
    await expect(pane).toContainText('Mending 1 error');
    await page.locator('.view-line', { hasText: 'name: fixer' }).click();
    await page.keyboard.press('End');
    await page.keyboard.type(' # mine');
    answer();

    await expect(pane.getByRole('insertion')).toHaveText(['outputs:', /workflow.fix.output/]);
    await expect(pane).toContainText(/no problems.*\$0\.\d+/);
    await pane.getByRole('button', { name: 'Accept' }).click();
    const onDisk = () => readFileSync(join(server.project, 'routines/mend.yaml'), 'utf8');
    expect(onDisk()).toBe(ROUTINE);
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(page.locator('.view-lines')).not.toContainText('outputs');
    await expect(page.locator('.view-lines')).toContainText('# mine');
    await page.getByRole('button', { name: 'Redo' }).click();
    await page.keyboard.press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(ROUTINE.replace('fixer', 'fixer # mine') + added.replaceAll('\n', '\r\n'));
  });
  expect(model.rejections).toEqual([]);
});
