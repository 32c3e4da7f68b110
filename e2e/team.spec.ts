import { expect } from '@playwright/test';
import { startMessagesServer, write } from '../server/agents/model/testing/messages-server';
import { bySpeaker, complete, create, delegate, meeting, send } from '../server/agents/model/testing/speakers';
import { test as base, inspector, runStatus, startRun } from './support/fixtures';

const seen = meeting(2);
const SCRIPTS = {
  lead: [
    [
      create('Write the set-up page', { description: 'Cover **install** and run.' }),
      create('Write the testing page'),
      create('Review both pages', { blockedBy: ['1', '2'], owner: 'reviewer' }),
    ],
    'Waiting for the writers.',
    'guide/setup.md and guide/testing.md',
  ],
  writer: [
    [
      write('guide/setup.md', '# Set-up\n'),
      send('writer-2', 'I cover <b>npm ci</b>.'),
      complete('1', 'It is in guide/setup.md.'),
    ],
    'Written.',
  ],
  'writer-2': [() => seen().then(() => complete('2', 'It is in guide/testing.md.')), 'Written too.'],
  reviewer: [complete('3', 'No faults.'), 'Reviewed.'],
  Split: [[delegate('scout', 'What is it?'), delegate('scout', 'How is it tested?')], 'It runs routines.'],
  Answer: [({ messages }) => `Found for: ${messages[0].content}`],
};

const test = base.extend({
  serverEnv: async ({ host: _ }, use) => {
    const model = await startMessagesServer(bySpeaker(SCRIPTS));
    await use(model.env);
    await model.close();
  },
});

test("the library's team has a live board, and its subagents nest in the conversation", async ({ page, server }) => {
  server.command('init', '--template', 'docs-team,research');
  const region = (name) => inspector(page).getByRole('region', { name, exact: true });

  await startRun(page, 'docs-team');
  await expect(region('Completed')).toContainText('Write the set-up page');
  await expect(region('In progress')).toContainText(/testing page.*writer-2/);
  await expect(region('To do')).toContainText('reviewer · waits for #2');
  await expect(region('Messages')).toContainText('I cover <b>npm ci</b>.');
  await region('Completed').getByText('Write the set-up page').click();
  await expect(region('Completed').getByText('It is in guide/setup.md.')).toBeVisible();

  await region('Members')
    .getByRole('button', { name: /reviewer/ })
    .click();
  await expect(region('Conversation')).toContainText('has cost nothing');
  seen();
  await expect(runStatus(page)).toHaveText('Succeeded');
  await expect(region('Conversation')).toContainText('Reviewed.');
  await inspector(page).getByRole('button', { name: 'Done: writer-2' }).click();
  await expect(region('Conversation')).toContainText(/I cover.*Written too/s);

  await startRun(page, 'research');
  await expect(runStatus(page)).toHaveText('Succeeded');
  await page.locator('.react-flow__node[data-id="research"]').click();
  await region('Conversation')
    .getByRole('button', { name: /Agent scout/ })
    .last()
    .click();
  await expect(region('Subagent')).toContainText('Found for: How is it tested?');
});
