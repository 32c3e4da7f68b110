import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, type Request } from '@playwright/test';

const DESK = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };

/** Gives a function that checks what the page shows, on a desk and on a phone, in light and in dark. */
export function auditor(page: Page): (name: string) => Promise<void> {
  const pending = new Set<Request>();
  page.on('request', (request) => request.resourceType() === 'fetch' && pending.add(request));
  page.on('requestfinished', (request) => pending.delete(request));
  page.on('requestfailed', (request) => pending.delete(request));
  page.on('load', () => pending.clear());

  async function settle(): Promise<void> {
    await expect(page.locator('[role=status][aria-label=Loading], [aria-busy=true]')).toHaveCount(0);
    await expect.poll(() => pending.size, { intervals: [20] }).toBe(0);
  }

  return async (name) => {
    for (const screen of [DESK, PHONE]) {
      await page.setViewportSize(screen);
      await settle();
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.evaluate(finishTransitions);
        // Loading axe takes longer than most checks do, so a page gets it once.
        const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
        const axe = new AxeBuilder({ page, axeSource }).options({ resultTypes: ['violations'] }).setLegacyMode();
        // A theme changes nothing but colours, so the other rules have had their say.
        if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
        const faults = (await axe.analyze()).violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
        );
        expect.soft(faults, `${name}, ${colorScheme}, ${screen.width} px`).toEqual([]);
      }
      expect.soft(await page.evaluate(findSidewaysScroll), `${name} is too wide at ${screen.width} px`).toEqual([]);
    }
    await page.setViewportSize(DESK);
  };
}

async function finishTransitions(): Promise<void> {
  await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
}

/** The page itself never scrolls, so its tall panes count too. A log or a text, which takes the focus, may be wide. */
function findSidewaysScroll(): string[] {
  const isPane = (element: Element): boolean =>
    element.clientHeight > innerHeight / 2 &&
    getComputedStyle(element).overflowX === 'auto' &&
    !element.hasAttribute('tabindex');
  return [...document.querySelectorAll('*')]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .filter((element) => element.matches('html, main, dialog, [role=dialog]') || isPane(element))
    .map((element) => `${element.tagName} ${element.className}`);
}
