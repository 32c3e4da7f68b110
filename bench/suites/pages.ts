import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from '@playwright/test';
import { inBrowser } from '../browser';
import { BUDGETS } from '../budgets';
import type { Suite } from '../measure';
import { inProject, POSTGRES_URL } from '../project';
import { dataFlow, GATE } from '../routines';

const QUIET_MS = 700;
/** V8 gives memory back some seconds after a process has gone quiet. */
const IDLE_MS = 30_000;
const WITHOUT_BUDGET = ['/routines/[name]', '/runs/[id]'];

/** From the folder, so that a new page is weighed too. */
const ROUTES = readdirSync(join(import.meta.dirname, '..', '..', 'app'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('page.tsx'))
  .map((file) => dirname(`/${file.replace(/\(.*?\)\//g, '')}`))
  .sort();

export const pages: Suite = (report) =>
  inProject(async ({ define, serving }) => {
    define('flow', dataFlow(20));
    define('gate', GATE);
    await serving(async (server) => {
      // The embedded database is in the server's process, and the budgets are for a Postgres server.
      const onPostgres = <Budget>(budget: Budget): Budget | undefined => (POSTGRES_URL ? budget : undefined);
      const via = 'command';
      report({ what: 'serve: start', via, value: server.startMs, unit: 'ms', budget: onPostgres(BUDGETS.start) });
      await sleep(2_000);
      const budget = onPostgres(BUDGETS.idleMemory);
      report({ what: 'serve: memory before any page', via, value: server.memoryMb(), unit: 'MB', budget });

      const [first, second] = [await server.run('flow'), await server.run('flow')];
      await server.trpc.runs.execute.mutate({ routine: 'gate', wait: true });
      const addresses: Record<string, string> = {
        '/routines/[name]': '/routines/flow',
        '/runs/[id]': `/runs/${first.id}`,
        '/runs/compare': `/runs/compare?a=${first.id}&b=${second.id}`,
      };
      await inBrowser(server, async (page) => {
        for (const route of ROUTES) {
          const value = (await scriptBytes(page, addresses[route] ?? route)) / 1000;
          const budget = WITHOUT_BUDGET.includes(route) ? undefined : BUDGETS.pageWeight;
          report({ what: `JavaScript of ${route}`, via: 'page', value, unit: 'kB', budget });
        }
      });
      await sleep(IDLE_MS);
      report({
        what: 'serve: memory after every page',
        via,
        value: server.memoryMb(),
        unit: 'MB',
        budget: onPostgres(BUDGETS.idleMemoryWithPages),
      });
    });
  });

/** As sent to an empty cache until the page is quiet, with what it loads late or for other pages. */
async function scriptBytes(page: Page, address: string): Promise<number> {
  await page.goto('about:blank');
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  const requests: Request[] = [];
  const note = (request: Request): unknown => request.resourceType() === 'eventsource' || requests.push(request);
  page.on('request', note);
  await page.goto(address);
  for (let seen = 0; seen < requests.length; ) {
    seen = requests.length;
    await Promise.all(requests.map((request) => request.response()));
    await sleep(QUIET_MS);
  }
  page.off('request', note);
  const scripts = requests.filter((request) => new URL(request.url()).pathname.endsWith('.js'));
  const sizes = await Promise.all(scripts.map((request) => request.sizes()));
  return sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
}
