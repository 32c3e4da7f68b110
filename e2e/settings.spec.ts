import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { startMessagesServer } from '../server/agents/model/testing/messages-server';
import { test as base } from './support/fixtures';

const test = base.extend({
  model: async ({ host: _ }, use) => {
    const model = await startMessagesServer(() => 'OK');
    await use(model);
    await model.close();
  },
  serverEnv: ({ model }, use) => use({ OWN_KEY: model.env.ANTHROPIC_API_KEY }),
});

test('a provider is added, mended and chosen, and a server is trusted until it changes', async ({
  page,
  server,
  model,
}) => {
  const servers = (script) => JSON.stringify({ mcpServers: { notes: { command: 'node', args: [script] } } });
  server.write('routinely.yaml', '# 我们的设置\n');
  server.write('.mcp.json', servers('notes.js'));
  await page.getByRole('link', { name: 'Settings' }).click();
  const [form, health] = [page.getByRole('dialog'), page.getByRole('region', { name: 'Health' })];
  await expect(health).toContainText('There is no key for a model.');

  await page.getByRole('button', { name: 'Add provider' }).click();
  await form.getByLabel('Kind').selectOption('compatible');
  await form.getByLabel('Name', { exact: true }).fill('own');
  await form.getByLabel('Base URL').fill(model.url);
  await form.getByLabel('Variable that holds the key').fill('OWN_KEY');
  await form.getByLabel('Model for sonnet').fill('misspelt');
  await page.keyboard.press('Enter');
  const own = page.getByRole('listitem', { name: 'own', exact: true });
  await own.getByRole('button', { name: 'Test' }).click();
  await expect(own.getByRole('alert')).toContainText('answered 404: model: misspelt');

  await own.getByRole('button', { name: 'Edit own' }).click();
  await form.getByLabel('Model for sonnet').fill('claude-haiku-4-5');
  await form.getByLabel('Input price').fill('0.5');
  await form.getByLabel('Output price').fill('2');
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(own).toContainText('$0.50 in, $2 out');
  await own.getByRole('button', { name: 'Test' }).click();
  await expect(own).toContainText('Connected. claude-haiku-4-5 answered');
  await own.getByRole('button', { name: 'Make default' }).click();
  await expect(health).toContainText('The default is "own"');
  expect(readFileSync(join(server.project, 'routinely.yaml'), 'utf8')).toMatch(
    /^# 我们的设置\n.*default_provider: own/s,
  );

  const notes = page.getByRole('listitem', { name: 'MCP server "notes"' });
  await notes.getByRole('button', { name: 'Trust…' }).click();
  await expect(form).toContainText('node notes.js');
  await form.getByRole('button', { name: 'Trust', exact: true }).click();
  await expect(notes).toContainText('trusted by owner');
  server.write('.mcp.json', servers('other.js'));
  await expect(notes).toContainText('Not trusted');
});
