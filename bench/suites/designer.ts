import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { DOWNWARD } from '@/components/graph/geometry';
import { layOut } from '@/components/graph/layout';
import { checkRoutine } from '@/lib/routine/check';
import { inBrowser, keyToSightMs, openMs, scrollingFps } from '../browser';
import { medianMs, medianOf, type Report, type Suite } from '../measure';
import { inProject } from '../project';
import { countRenderedNodes, watchRenders } from '../renders';
import { dataFlow } from '../routines';

const STEPS = 500;
const STEP = 's250';
const ADDRESS = `/routines/large?step=${STEP}`;
const CARD = `.react-flow__node[data-id="${STEP}"]`;
const TEXT = '.monaco-editor .view-lines';

/** Lets what an edit puts off, such as keeping the draft, happen before the next is timed. */
const settle = (): Promise<void> => sleep(600);

export const designer: Suite = async (report) => {
  await timeLibraries(report);
  await inProject(async ({ define, serving }) => {
    define('large', dataFlow(STEPS));
    await serving((server) =>
      inBrowser(server, async (page) => {
        await timeOpening(page, report);
        await timePanning(page, report);
        await timeEdits(page, report);
        await countRenders(page, report);
      }),
    );
  });
};

async function timeLibraries(report: Report): Promise<void> {
  async function timeCheck(steps: number): Promise<number> {
    const text = dataFlow(steps);
    // Each sample checks 5,000 steps in all. A single short check would mostly fall between two garbage collections.
    const times = 5_000 / steps;
    let edits = 0;
    async function sample(): Promise<void> {
      for (let n = 0; n < times; n++, edits++) {
        // Both ends differ from those of the last text, so no part of its parse is used again.
        checkRoutine(`# ${edits}\n${text}# ${edits}\n`, { file: 'large.yaml', agents: new Map() });
      }
    }
    const value = (await medianMs(sample, 9)) / times;
    report({ what: `parse and check, ${steps} steps`, via: 'library', value, unit: 'ms' });
    return value;
  }
  // The larger goes first, or the smaller would be timed on colder code and flatter the ratio.
  const value = (await timeCheck(5_000)) / (await timeCheck(STEPS));
  report({ what: 'parse and check, 5000 against 500', via: 'library', value, unit: 'times', budget: { atMost: 12 } });

  const shapes = { 'a chain': (n: number) => n - 1, 'a fan': () => 0, 'a tree': (n: number) => (n - 1) >> 1 };
  for (const [shape, parentOf] of Object.entries(shapes)) {
    // 200 steps are the most that are untangled, which is the slow way.
    for (const length of [200, STEPS]) {
      const steps = Array.from({ length }, (_, n) => ({
        id: `s${n}`,
        dependencies: n ? [{ step: `s${parentOf(n)}` }] : [],
      }));
      const value = await medianMs(async () => layOut(steps, DOWNWARD));
      report({ what: `lay out ${shape} of ${length} steps`, via: 'library', value, unit: 'ms' });
    }
  }
}

async function timeOpening(page: Page, report: Report): Promise<void> {
  const sights = { canvas: { selector: CARD, text: STEP }, text: { selector: TEXT, text: `step: ${STEP}` } };
  for (const [part, sight] of Object.entries(sights)) {
    const value = await medianOf(() => openMs(page, ADDRESS, sight), 3);
    report({
      what: `open ${STEPS} steps, until the ${part} shows`,
      via: 'page',
      value,
      unit: 'ms',
      budget: { atMost: 1500 },
    });
  }
}

async function timePanning(page: Page, report: Report): Promise<void> {
  async function pan(what: string, pixelsPerFrame: number): Promise<void> {
    await settle();
    const value = await medianOf(() => scrollingFps(page, '.react-flow__pane', pixelsPerFrame), 3);
    report({ what, via: 'page', value, unit: 'frames/s', budget: { atLeast: 50 } });
  }
  await openMs(page, `${ADDRESS}&view=canvas`, { selector: CARD, text: STEP });
  await pan(`pan ${STEPS} steps`, 40);
  await page.getByRole('button', { name: 'Fit to the pane' }).click();
  await pan(`pan ${STEPS} steps, all in sight`, 8);
}

async function timeEdits(page: Page, report: Report): Promise<void> {
  async function time(what: string, edit: (count: number) => Promise<number>): Promise<void> {
    let count = 0;
    const value = await medianOf(() => settle().then(() => edit(++count)), 7);
    report({ what, via: 'page', value, unit: 'ms', budget: { atMost: 100 } });
  }
  await openMs(page, ADDRESS, { selector: TEXT, text: `step: ${STEP}` });

  await page.getByRole('textbox', { name: 'Description' }).focus();
  await time('a key in a field reaches the text', (n) =>
    keyToSightMs(page, 'q', { selector: TEXT, text: 'q'.repeat(n) }),
  );

  await page.locator(TEXT).getByText('qqq').click();
  await page.keyboard.press('End');
  await time('a key in the text reaches the canvas', (n) =>
    keyToSightMs(page, 'z', { selector: CARD, text: 'z'.repeat(n) }),
  );

  await time('a gesture on the canvas reaches the text', async (n) => {
    await page.getByRole('application', { name: 'Canvas' }).press('F2');
    await page.keyboard.insertText(`renamed-${n}`);
    await settle();
    return keyToSightMs(page, 'Enter', { selector: TEXT, text: `step: renamed-${n}` });
  });
}

async function countRenders(page: Page, report: Report): Promise<void> {
  await watchRenders(page);
  const card = { selector: '.react-flow__node[data-id="s251"]', text: 's251' };
  await openMs(page, '/routines/large?step=s251', card);
  await page.locator(TEXT).waitFor();
  await page.getByRole('textbox', { name: 'Description' }).focus();
  await settle();
  const value = await countRenderedNodes(page, () => keyToSightMs(page, 'q', { ...card, text: 'q' }).then(settle));
  report({ what: 'nodes rendered by one field edit', via: 'page', value, unit: 'nodes', budget: { atMost: 1 } });
}
