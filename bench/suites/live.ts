import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { inBrowser } from '../browser';
import { BUDGETS } from '../budgets';
import { p95, type Report, type Suite } from '../measure';
import { type BenchServer, inProject } from '../project';

const LINES = '[aria-label="Log lines"]';
const WATCH_MS = 15_000;
const SPREAD_MS = 200;

/** About ten lines a second at uneven times, each with the time of its printing. Bash's `read` waits without a process. */
const TICKER = `
workflow:
  - step: print
    agent: shell
    inputs:
      command: |
        bash -c 'exec 3<> <(:); while :; do echo "printed at $EPOCHREALTIME in a build log"; read -u 3 -t 0.$((RANDOM % 2))$((RANDOM % 9 + 1)); done'
`;

export const live: Suite = async (report) => {
  await liveLine(report, 5, 2);
  await liveLine(report, 50, 20);
};

export function liveLine(report: Report, runs: number, viewers: number): Promise<void> {
  return inProject(async ({ define, serving }) => {
    define('ticker', TICKER);
    await serving((server) =>
      inBrowser(server, async (page) => {
        const start = async (): Promise<string> => (await server.trpc.runs.start.mutate({ routine: 'ticker' })).id;
        const ids = await Promise.all(Array.from({ length: runs }, start));
        await page.goto(`/runs/${ids[0]}?pane=log`);
        await page.locator(LINES).getByText('printed at').first().waitFor();
        const others = await addViewers(server, page, viewers - 1);
        await sleep(3_000);
        const printing = await server.trpc.runs.list.query({ status: 'running', limit: runs });
        if (printing.items.length < runs) throw new Error(`Only ${printing.items.length} of ${runs} runs print.`);

        let requests = 0;
        page.on('request', () => requests++);
        const cpuBefore = await server.cpuMs();
        const delays = await page.locator(LINES).evaluate(delaysOfLines, WATCH_MS);
        const cpu = ((await server.cpuMs()) - cpuBefore) / WATCH_MS;
        const size = `${runs} runs, ${viewers} viewers`;
        const via = 'page';
        report({ what: `a line shows, p95, ${size}`, via, value: p95(delays), unit: 'ms', budget: BUDGETS.liveLine });
        report({ what: `requests of one viewer, ${size}`, via, value: requests / delays.length, unit: 'a line' });
        report({ what: `server's CPU, ${size}`, via, value: cpu * 100, unit: '% of a core' });
        await others.leave();
        await Promise.all(ids.map((id) => server.trpc.runs.cancel.mutate({ id })));
      }),
    );
  });
}

/** Their browsers would be on other machines. Here each holds a stream, and repeats the page's requests a little later. */
async function addViewers({ url }: BenchServer, page: Page, count: number): Promise<{ leave(): Promise<void> }> {
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const asked: Promise<unknown>[] = [];
  async function ask(address: string): Promise<Response> {
    const response = await fetch(address, { headers: { cookie } });
    if (!response.ok) throw new Error(`${address}: ${await response.text()}`);
    return response;
  }
  const leaving = new AbortController();
  setMaxListeners(count, leaving.signal);
  for (let viewer = 0; viewer < count; viewer++) {
    const { body } = await ask(`${url}/api/trpc/live.changes`);
    body?.pipeTo(new WritableStream(), { signal: leaving.signal }).catch(() => {});
    page.on('request', (request) => {
      asked.push(sleep((SPREAD_MS * viewer) / count).then(async () => (await ask(request.url())).arrayBuffer()));
    });
  }
  return {
    async leave() {
      await page.close();
      await Promise.all(asked);
      leaving.abort();
    },
  };
}

/** Runs in the page. For each line that is printed from now on, the time until the end of the first frame with it. */
async function delaysOfLines(log: Element, forMs: number): Promise<number[]> {
  const start = Date.now();
  const delays = new Map<number, number>();
  const observer = new MutationObserver(async () => {
    const times = [...log.textContent.matchAll(/printed at ([\d.]+)/g)].map(([, seconds]) => Number(seconds) * 1000);
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    for (const time of times) if (time > start && !delays.has(time)) delays.set(time, Date.now() - time);
  });
  observer.observe(log, { childList: true, subtree: true, characterData: true });
  await new Promise((resolve) => setTimeout(resolve, forMs));
  observer.disconnect();
  return [...delays.values()];
}
