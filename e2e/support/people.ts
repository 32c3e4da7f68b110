import { type Browser, expect, type Page } from '@playwright/test';
import type { Server } from './server';

export const PASSWORD = 'a password for tests';

/** Invites NAME@example.com, and gives a page in a browser context of its own that is signed in as them. */
export async function joinAs(
  browser: Browser,
  server: Server,
  name: string,
  role: string,
  groups: string[] = [],
): Promise<Page> {
  const options = ['--role', role, ...groups.flatMap((group) => ['--group', group])];
  const link = new URL(server.command('people', 'invite', `${name}@example.com`, ...options));
  const context = await browser.newContext({ baseURL: server.url });
  const data = { token: link.hash.slice(1), password: PASSWORD };
  await expect(await context.request.post('/api/auth/link/accept', { data })).toBeOK();
  return context.newPage();
}
