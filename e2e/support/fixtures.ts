import { type BrowserContext, test as base, expect, type Locator, type Page } from '@playwright/test';
import { Server } from './server';

interface Fixtures {
  host: string;
  /** More variables for the server. */
  serverEnv: Record<string, string>;
  server: Server;
  /** Any other console error, and any request to another host, fails the test. */
  expectedErrors: RegExp[];
}

export const test = base.extend<Fixtures, { prepared: Server }>({
  prepared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const prepared = new Server('127.0.0.1');
      prepared.prepare();
      await use(prepared);
      await prepared.destroy();
    },
    { scope: 'worker' },
  ],
  host: ['127.0.0.1', { option: true }],
  serverEnv: [{}, { option: true }],
  server: async ({ host, serverEnv, prepared }, use) => {
    const server = new Server(host);
    try {
      await server.create(prepared, serverEnv);
      await use(server);
    } finally {
      await server.destroy();
    }
  },
  baseURL: ({ server }, use) => use(server.url),
  expectedErrors: [
    async ({ browser, context, host }, use) => {
      const expected: RegExp[] = [];
      const errors: string[] = [];
      function watch(watched: BrowserContext): void {
        watched.on(
          'console',
          (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
        );
        watched.on('weberror', (error) => errors.push(String(error.error())));
        watched.on(
          'request',
          (request) => new URL(request.url()).hostname !== host && errors.push(`Asked ${request.url()}`),
        );
      }
      watch(context);
      // Each further person has a context of their own.
      browser.on('context', watch);
      await use(expected);
      browser.off('context', watch);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
  page: async ({ page, server, browser, context }, use) => {
    await page.goto(server.link);
    await expect(connection(page)).toHaveText('Live');
    await use(page);
    // Those of other people would go on calling a server that is gone.
    for (const other of browser.contexts()) if (other !== context) await other.close();
  },
});

/** What the browser reports while the server is away. */
export const CONNECTION_ERROR = /net::ERR_/;

export function connection(page: Page): Locator {
  return page.getByRole('status', { name: 'Connection' });
}

export function runStatus(page: Page): Locator {
  return page.getByRole('status', { name: 'Run status' });
}

export function node(page: Page, step: string): Locator {
  return page.locator(`.react-flow__node[data-id="${step}"]`);
}

export function inspector(page: Page): Locator {
  return page.getByRole('complementary', { name: 'Inspector' });
}

export function log(page: Page): Locator {
  return page.getByRole('region', { name: 'Log', exact: true });
}

export async function openRunForm(page: Page, routine: string): Promise<Locator> {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Routines' }).click();
  await page.waitForURL('**/routines');
  await page.getByRole('button', { name: `Run ${routine}`, exact: true }).click();
  return page.getByRole('dialog');
}

/** Starts a routine with its defaults, and lands on the run's page. */
export async function startRun(page: Page, routine: string): Promise<void> {
  const form = await openRunForm(page, routine);
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(runStatus(page)).toBeVisible();
}

export async function confirm(page: Page, action: string): Promise<void> {
  await page.getByRole('button', { name: action, exact: true }).click();
  await page.getByRole('dialog').getByRole('button', { name: action }).click();
}
