import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { bash, edit, read, startMessagesServer, thinking } from '../server/agents/model/testing/messages-server';
import { bySpeaker, complete, create } from '../server/agents/model/testing/speakers';
import { auditor } from './support/accessibility';
import { test as base } from './support/fixtures';
import { FULL_DISK } from './support/routines';

const SCRIPTS = {
  '*': [
    [thinking('The sign may be wrong.'), read('sum.js'), read('.env')],
    ['It **subtracts**.', edit('sum.js', 'a - b', 'a + b'), bash('cat sum.js')],
  ],
  lead: [create('Write the page', { description: 'Cover **install**.' }), 'Waiting.', 'Done.'],
  writer: [complete('1', 'It is written.'), 'Written.'],
};

const ROUTINES = {
  mend: `agents:
  - { name: fixer, tools: [Read, Edit, Bash], write_paths: [sum.js], permissions: { ask: ["Bash(cat *)"] } }
workflow: [{ step: fix, agent: fixer, inputs: { task: Mend the sum. } }]`,
  每晚检查: `schedule: "0 3 29 2 *"
workflow:
  - { step: each, agent: shell, for_each: [a, b], inputs: { command: "echo {{ item }} >&2; test {{ item }} = a" } }
  - { step: tell, agent: set, depends_on: [each] }`,
  copy: FULL_DISK,
  faulty: 'workflow: [{ step: a, agent: sett }]',
};

const test = base.extend({
  serverEnv: async ({ host: _ }, use) => {
    const model = await startMessagesServer(bySpeaker(SCRIPTS));
    await use(model.env);
    await model.close();
  },
});

test.use({ reducedMotion: 'reduce' });

test('every page passes axe and fits its screen, in both themes', async ({ page, server, expectedErrors }) => {
  test.slow();
  const audit = auditor(page);
  const visited = new Set<string>();
  /** Opens the address, and checks it once it shows the text. */
  async function visit(address: string, text: string | RegExp): Promise<void> {
    await page.goto(address);
    await expect(page.getByRole('main', { includeHidden: true })).toContainText(text);
    visited.add(new URL(page.url()).pathname);
    await audit(address);
  }
  async function open(button: string | RegExp, role: 'dialog' | 'menu' = 'dialog'): Promise<void> {
    await page.getByRole('button', { name: button, exact: true }).first().click();
    await expect(page.getByRole(role)).toBeVisible();
    await audit(`${button} of ${page.url()}`);
    await page.keyboard.press('Escape');
  }
  async function post(path: string, data: object) {
    const response = await page.request.post(`/api/v1${path}`, { data, headers: { origin: server.url } });
    await expect(response).toBeOK();
    return response.json();
  }

  await visit('/', 'Run your first routine');

  server.write('sum.js', 'export const sum = (a, b) => a - b;\n');
  for (const [name, text] of Object.entries(ROUTINES)) server.write(`routines/${name}.yaml`, text);
  server.command('init', '--template', 'docs-team');
  const [healed, failed, talking, team, counted] = await Promise.all(
    ['self-healing', '每晚检查', 'mend', 'docs-team', 'inventory', 'sign-off', 'copy', 'copy'].map(
      async (name) => (await post(`/routines/${name}/runs`, { wait: true })).id,
    ),
  );
  await post(`/runs/${healed}/comments`, { text: 'As expected.' });
  const event = await post('/events', { name: 'build.done', payload: { number: 7 } });
  const invitation = server.command('people', 'invite', 'guest@example.com', '--role', 'author', '--group', 'ops');

  await test.step('lists', async () => {
    await visit('/', 'Needs a person');
    await open('Search and commands');
    await visit('/routines', 'faulty');
    await open(/^Shortcuts/);
    await open('New routine');
    await open('Run typed');
    await visit('/routines?schedule=每晚检查', 'faulty');
    await visit('/library', 'Parallel code review');
    await open('Parallel code review with a judge');
    await visit('/agents?agent=http', 'Try it');
    await visit('/runs?trigger=page', 'copy');
    await visit(`/events?event=${event.event_id}`, 'build.done');
    await open('Emit an event');
    await visit('/healing', 'Hours of the week');
    await visit('/knowledge?type=network.503', 'Automatic fixes');
    await visit('/workers', 'Workers');
  });

  await test.step('runs', async () => {
    await visit(`/runs/${healed}`, 'As expected.');
    await visit(`/runs/${healed}?step=health&pane=graph`, 'Attempt');
    await visit(`/runs/${failed}?pane=log`, 'each[1]');
    await visit(`/runs/${talking}`, 'Waits for a person');
    await visit(`/runs/${team}`, 'Succeeded');
    await visit(`/runs/${counted}?tab=yaml`, 'workflow');
    await visit(`/runs/${counted}?artifact=report`, 'Artifacts');
    await visit(`/runs/compare?a=${healed}&b=${failed}`, 'health');
  });

  await test.step('reviews', async () => {
    await visit('/reviews?kind=approval', 'Announce version');
    await open('Approve');
    await visit('/reviews?kind=failure', 'End of the log');
    await open('Edit and retry');
  });

  await test.step('the designer', async () => {
    await visit('/routines/self-healing?view=both&step=health&panel=tests', '2 passed');
    await open('File', 'menu');
    await open('Test this step');
    await open('Plan');
    await open('Add step');
    await visit('/routines/faulty?view=yaml&describe=1', 'Did you mean');
    await visit('/routines/每晚检查?view=details&panel=replay', 'replayed');
  });

  await test.step('settings', async () => {
    await visit('/settings', 'Health');
    await open('Add provider');
    await visit('/settings/secrets', 'Add secret');
    await open('Add secret');
    await visit('/settings/account', 'This browser');
    await visit('/settings/people', 'guest');
    await open('Invite');
    await visit('/settings/notifications', 'Add channel');
    await open('Add channel');
    await visit('/settings/api', '/api/v1/runs');
    await visit('/settings/audit', 'started');
  });

  await test.step('outside', async () => {
    expectedErrors.push(/status of 404/);
    await visit('/nope', 'no such page');
    await visit(invitation, 'Password');
    await visit('/sign-in', 'Sign in to Routinely');
  });

  const routes = readdirSync(join(import.meta.dirname, '../app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => join('/', dirname(file).replace('(signed-in)', '')).replace(/\[\w+\]/, '[^/]+'));
  const isVisited = (route: string): boolean => [...visited].some((path) => new RegExp(`^${route}$`).test(path));
  expect(routes.filter((route) => !isVisited(route))).toEqual([]);
});
