import type { Page } from '@playwright/test';
import { inBrowser, keyToSightMs, openMs } from '../browser';
import { medianOf, type Report, type Suite } from '../measure';
import { type BenchServer, inProject } from '../project';

const ELEMENTS = 10_000;
const LIST = 'section[aria-label="Elements"]';
const STATUS = '[aria-label="Run status"]';

/** The delay spreads the elements over about ten seconds, so that the page sees them end. */
const fanOut = (delay: number): string => `inputs: { items: { type: array } }
workflow:
  - step: each
    agent: set
    for_each: "{{ inputs.items }}"
    max_parallel: 100
    inputs: { n: "{{ item }}", delay_seconds: ${delay} }
`;
const INPUTS = { items: Array.from({ length: ELEMENTS }, (_, n) => n) };

export const runPage: Suite = (report) =>
  inProject(async ({ define, serving }) => {
    define('quick', fanOut(0));
    define('slow', fanOut(0.1));
    await serving((server) =>
      inBrowser(server, async (page) => {
        await timeEnded(server, page, report);
        await timeLive(server, page, report);
      }),
    );
  });

async function timeEnded(server: BenchServer, page: Page, report: Report): Promise<void> {
  const { id } = await server.run('quick', INPUTS);
  const address = `/runs/${id}?step=${encodeURIComponent('each[5000]')}`;
  const opening = await medianOf(() => openMs(page, address, { selector: LIST, text: '[5000]' }), 3);
  report({
    what: `open a run of ${ELEMENTS} elements`,
    via: 'page',
    value: opening,
    unit: 'ms',
    budget: { atMost: 2000 },
  });

  let index = 5000;
  const value = await medianOf(() => keyToSightMs(page, 'j', { selector: 'aside h2', text: `[${++index}]` }), 9);
  report({ what: 'select the next element', via: 'page', value, unit: 'ms', budget: { atMost: 100 } });
}

async function timeLive(server: BenchServer, page: Page, report: Report): Promise<void> {
  const { id } = await server.trpc.runs.start.mutate({ routine: 'slow', inputs: INPUTS });
  await openMs(page, `/runs/${id}?step=each`, { selector: LIST, text: '[0]' });
  const frames = await page.evaluate(async (status) => {
    const lengths: number[] = [];
    let last = await new Promise(requestAnimationFrame);
    while (/Running|Waiting/.test(document.querySelector(status)?.textContent ?? '')) {
      const now = await new Promise(requestAnimationFrame);
      lengths.push(now - last);
      last = now;
    }
    return lengths;
  }, STATUS);
  const fps = (frames.length * 1000) / frames.reduce((sum, ms) => sum + ms, 0);
  report({ what: `watch ${ELEMENTS} elements live`, via: 'page', value: fps, unit: 'fps', budget: { atLeast: 30 } });
  report({
    what: 'the longest frame of those',
    via: 'page',
    value: Math.max(...frames),
    unit: 'ms',
    budget: { atMost: 200 },
  });
}
