import { expect, type Locator, type Page } from '@playwright/test';
import { confirm, runStatus, test } from './support/fixtures';
import { joinAs } from './support/people';

const RELEASE = `name: release
workflow:
  - step: gate
    agent: approval
    inputs:
      title: Ship 2.0?
      details: All checks passed.
      approvers: [ops, owner]
      quorum: 2
      form: { type: object, properties: { percent: { type: integer, default: 10 } } }
`;

const review = (page: Page): Locator => page.getByRole('article', { name: 'Review' });
const approvals = (page: Page): Locator => page.getByRole('region', { name: 'Approvals' });

test('two approve the same values, and a question that changed under an open dialog is refused', async ({
  page,
  browser,
  server,
}) => {
  server.write('routines/release.yaml', RELEASE);
  const first = await joinAs(browser, server, 'first', 'operator', ['ops']);
  await page.request.post('/api/v1/routines/release/runs', { data: { wait: true }, headers: { origin: server.url } });
  await page.goto('/reviews');
  await expect(review(page)).toContainText('it needs 2 approvals, and only first can give one');
  await expect(page.getByRole('button', { name: 'Approve' })).toHaveAttribute('title', /You started this run/);

  const second = await joinAs(browser, server, 'second', 'operator', ['ops']);
  await Promise.all([first.goto('/reviews'), second.goto('/reviews')]);
  await first.getByRole('button', { name: 'Claim' }).click();
  await expect(second.getByLabel('Assignee')).toHaveValue('first');
  await second.getByRole('button', { name: 'Approve' }).click();
  await expect(second.getByLabel('percent')).toHaveValue('10');

  await first.getByRole('button', { name: 'Approve' }).click();
  await first.getByLabel('percent').fill('50');
  await first.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
  await expect(approvals(first)).toContainText('1 of 2');
  await expect(first.getByText('Nothing waits for you')).toBeVisible();

  await second.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
  await expect(second.getByRole('dialog')).toContainText('changed since you saw it');
  await second.getByRole('button', { name: 'Go back' }).click();
  await expect(approvals(second)).toContainText('first approved');
  await confirm(second, 'Approve');
  await expect(runStatus(second)).toHaveText('Succeeded');
  await expect(second.getByRole('region', { name: 'Answers' })).toContainText('50');
  await expect(approvals(second)).toContainText('2 of 2');
});
