import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { inspector, runStatus, test } from './support/fixtures';

const GREETER = `description: Greets someone.
command: [cat]
input_schema:
  type: object
  required: [who]
  properties:
    who: { type: string, description: The person to greet. }
    times: { type: integer, minimum: 1 }
    loud: { type: boolean }
`;

const HOME = `inputs:
  region: { type: string, default: eu }
agents:
  - name: where
    command: [sh, -c, 'echo "\\"in $REGION\\""']
    env: { REGION: "{{ region }}" }
workflow:
  - { step: a, agent: greeter, inputs: { who: me } }
  - { step: b, agent: where }
`;

test('lists every agent, and tries each kind in a real run', async ({ page, server }) => {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Agents' }).click();
  const list = page.getByRole('navigation', { name: 'Agents' });
  const details = page.getByRole('article');
  const result = details.getByRole('region', { name: 'Result' });
  const run = () => details.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(list.getByRole('region', { name: 'Built in' }).getByRole('button')).toHaveCount(8);

  mkdirSync(join(server.project, 'agents'), { recursive: true });
  server.write('agents/greeter.yaml', GREETER);
  server.write('agents/broken.yaml', 'command: 5');
  server.write('routines/home.yaml', HOME);
  server.write('routines/faulty.yaml', 'workflow: [{ step: a, agent: greeter }]');
  await expect(list).toContainText('agents/broken.yaml');

  await test.step('a search and a selection are in the address', async () => {
    await page.getByRole('searchbox').fill('greets');
    await expect(list.getByRole('button')).toHaveCount(1);
    await list.getByRole('button').click();
    await page.reload();
    await expect(details.getByRole('link', { name: 'home' })).toBeVisible();
    await expect(details.getByRole('link', { name: 'faulty' })).toBeVisible();
    await expect(details).toContainText('agents/greeter.yaml');
    await expect(details.getByRole('list', { name: 'Inputs' })).toContainText('The person to greet.');
  });

  await test.step('what is typed reaches the agent as data', async () => {
    await details.getByLabel('who').fill('{{ run.id }} 你好');
    await details.getByLabel('times').fill('0');
    await run();
    await expect(details.getByLabel('times')).toHaveAccessibleDescription(/at least 1/);
    await details.getByLabel('times').fill('');
    await run();
    await expect(runStatus(page)).toHaveText('Succeeded');
    await expect(result).toContainText('{{ run.id }} 你好');
    await expect(result).not.toContainText(/times|loud/);
  });

  await test.step('a failure shows its error, and its run leads back to the agent', async () => {
    await page.getByRole('searchbox').fill('');
    await list.getByRole('button', { name: /^shell/ }).click();
    await expect(result).toBeHidden();
    await details.getByLabel('command').fill('echo "no {{ luck }}" >&2; exit 3');
    await run();
    await expect(result.getByRole('alert')).toContainText('no {{ luck }}');
    await result.getByRole('link', { name: 'Open the run' }).click();
    await page.getByRole('link', { name: 'Try the agent again' }).click();
    await expect(details.getByRole('heading', { name: 'shell' })).toBeVisible();
    expect(server.command('runs', 'list')).toMatch(/try:shell.*try:greeter/s);
  });

  await test.step("a routine's own agent is tried with that routine's inputs, and edited there", async () => {
    await list.getByRole('button', { name: /^where/ }).click();
    await details.getByLabel('region').fill('asia');
    await run();
    await expect(result).toContainText('in asia');
    await details.getByRole('link', { name: 'Edit' }).click();
    await expect(inspector(page).getByRole('textbox', { name: 'Name', exact: true })).toHaveValue('where');
  });
});

test("Claude Code's files show as they were read, and a checklist opens outside the designer", async ({
  page,
  server,
}) => {
  mkdirSync(join(server.project, '.claude/agents'), { recursive: true });
  server.write('.claude/agents/dba.md', '---\ntools: Read, Bash(psql:*), WebSearch\nallowed_paths: [db/]\n---\nTune.');
  server.write(
    'routines/ship.md',
    '# 发布\n## Steps\n1. Run `npm test`\n## Done when\n- `npm test` passes\n- It reads well',
  );
  await page.goto('/agents?agent=dba');
  for (const text of ['.claude/agents/dba.md', 'Read, Bash(psql:*)', 'db/', '"WebSearch" is not supported'])
    await expect(page.getByRole('article')).toContainText(text);

  await page.goto('/routines/ship');
  const checklist = page.getByRole('article', { name: 'Checklist' });
  await expect(checklist.getByRole('listitem')).toHaveText([/npm test/, /Checked by machine/, /by the verifier/]);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText('needs a model');
});
