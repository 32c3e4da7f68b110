import { expect } from '@playwright/test';
import { connection, log, runStatus, startRun, test } from './support/fixtures';
import { NGINX, startNginx } from './support/nginx';
import { PASSWORD } from './support/people';
import { freePort } from './support/server';

test.skip(!NGINX, 'nginx is not installed');

const port = await freePort();
const PUBLIC_URL = `https://routinely.test:${port}`;

test.use({
  host: 'routinely.test',
  ignoreHTTPSErrors: true,
  serverEnv: { ROUTINELY_PUBLIC_URL: PUBLIC_URL, ROUTINELY_TRUSTED_PROXIES: '127.0.0.1' },
  baseURL: async ({ server }, use) => {
    const stop = await startNginx(port, server.port);
    await use(PUBLIC_URL);
    await stop();
  },
});

test("behind the manual's nginx, people sign in, logs are live, and a large upload passes", async ({
  page,
  server,
}) => {
  await expect(page).toHaveURL(`${PUBLIC_URL}/`);
  await startRun(page, 'gated');
  await expect(log(page)).toContainText('holding');
  server.write('open');
  await expect(log(page)).toContainText('released');
  await expect(runStatus(page)).toHaveText('Succeeded');

  const [upload, invitation] = await page.evaluate(() => {
    const post = async (path, body) => (await fetch(`/api/v1/${path}`, { method: 'POST', body })).json();
    return Promise.all([
      post('uploads?name=big', new Uint8Array(3_000_000)),
      post('invitations', JSON.stringify({ email: 'operator@example.com', role: 'operator' })),
    ]);
  });
  expect(upload.size).toBe(3_000_000);
  expect(invitation.link).toContain(`${PUBLIC_URL}/join#`);

  await page.context().clearCookies();
  await page.goto(invitation.link);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Join' }).click();
  await expect(connection(page)).toHaveText('Live');
  const cookies = await page.context().cookies();
  expect(new Set(cookies.map(({ secure, httpOnly }) => secure && httpOnly))).toEqual(new Set([true]));
});
