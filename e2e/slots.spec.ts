import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { confirm, inspector, runStatus, startRun, test } from './support/fixtures';

const DEPLOY = `
concurrency: 1
workspace: { ref: main }
workflow:
  - { step: gate, agent: approval, inputs: { title: Deploy? } }
`;

test('a queued run says what it waits for and takes its turn, and the designer edits both keys', async ({
  page,
  server,
}) => {
  server.write('routines/in-turn.yaml', DEPLOY);
  const git = (line: string): string =>
    String(execFileSync('git', line.split(' '), { cwd: server.project, stdio: 'pipe' }));
  git('init -b main');
  git('-c user.name=Ada -c user.email=ada@example.com commit --allow-empty -m first');
  const panel = inspector(page);

  await startRun(page, 'in-turn');
  await expect(runStatus(page)).toHaveText('Waiting');
  await startRun(page, 'in-turn');
  await expect(runStatus(page)).toHaveText('Queued');
  const queued = page.url();
  const notice = panel.getByRole('note');
  await expect(notice).toContainText('Only 1 run goes on at a time. This one is next.');

  await notice.getByRole('link').click();
  await expect(runStatus(page)).toHaveText('Waiting');
  await confirm(page, 'Cancel run');
  await expect(runStatus(page)).toHaveText('Cancelled');
  await page.keyboard.press('Escape');
  await expect(panel).toContainText(git('rev-parse main').slice(0, 12));
  await expect(panel).toContainText('Kept for a resume');
  await page.goto(queued);
  await expect(runStatus(page)).toHaveText('Waiting');

  await page.goto('/routines/in-turn');
  await page.getByRole('button', { name: 'Remove Workspace' }).scrollIntoViewIfNeeded();
  await page.getByRole('button', { name: 'Add a key, or cancel previous runs' }).click();
  await page.getByRole('switch', { name: 'Cancel previous' }).click();
  await page.getByLabel('Git ref').fill('origin/main');
  await page.keyboard.press('ControlOrMeta+s');
  await expect
    .poll(() => parse(readFileSync(join(server.project, 'routines/in-turn.yaml'), 'utf8')))
    .toMatchObject({ concurrency: { limit: 1, cancel_previous: true }, workspace: { ref: 'origin/main' } });
});
