import { chromium, type Page } from '@playwright/test';
import playwright from '../playwright.config';
import type { BenchServer } from './project';

/** A signed-in page in the tests' Chromium, for as long as `work` takes. */
export async function inBrowser(server: BenchServer, work: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    const page = await (
      await browser.newContext({ baseURL: server.url, viewport: playwright.use?.viewport })
    ).newPage();
    page.setDefaultTimeout(120_000);
    // tsx wraps named functions in this, also those that are sent to the page.
    await page.addInitScript('globalThis.__name = (value) => value');
    await page.goto(server.signInLink);
    await page.getByRole('status', { name: 'Connection' }).waitFor();
    await work(page);
  } finally {
    await browser.close();
  }
}

interface Sight {
  selector: string;
  text: string;
}

/** Runs in the page. Resolves with the page's clock after the first frame that shows the text. */
async function whenShown({ selector, text }: Sight): Promise<number> {
  const isShown = (): boolean =>
    [...document.querySelectorAll(selector)].some((found) => found.textContent.replace(/\s/g, ' ').includes(text));
  do await new Promise(requestAnimationFrame);
  while (!isShown());
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
}

/** From the start of the navigation. */
export async function openMs(page: Page, path: string, sight: Sight): Promise<number> {
  await page.goto('about:blank');
  await page.goto(path, { waitUntil: 'commit' });
  return page.evaluate(whenShown, sight);
}

/** From the start of the navigation, until the page has had an answer and shows no placeholder. */
export async function loadedMs(page: Page, path: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(path, { waitUntil: 'commit' });
  return page.evaluate(async () => {
    const isLoaded = (): boolean =>
      performance.getEntriesByType('resource').some(({ name }) => name.includes('/api/trpc/')) &&
      !document.querySelector('[role="status"][aria-label="Loading"]');
    do await new Promise(requestAnimationFrame);
    while (!isLoaded());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  });
}

/** From the key's own time stamp, so the way to the browser and back is not counted. */
export async function keyToSightMs(page: Page, key: string, sight: Sight): Promise<number> {
  const pressed = await page.evaluateHandle(() => {
    const pressed = { at: 0 };
    addEventListener('keydown', (event) => Object.assign(pressed, { at: event.timeStamp }), {
      capture: true,
      once: true,
    });
    return pressed;
  });
  const [shownAt] = await Promise.all([page.evaluate(whenShown, sight), page.keyboard.press(key)]);
  return shownAt - (await pressed.jsonValue()).at;
}

/** Scrolls the element a little in every frame, as a touchpad does. */
export function scrollingFps(page: Page, selector: string, pixelsPerFrame: number): Promise<number> {
  return page.locator(selector).evaluate(async (element, deltaY) => {
    const frames = 120;
    const start = await new Promise(requestAnimationFrame);
    let now = start;
    for (let frame = 0; frame < frames; frame++) {
      const direction = frame < frames / 2 ? 1 : -1;
      element.dispatchEvent(new WheelEvent('wheel', { deltaY: deltaY * direction, bubbles: true, cancelable: true }));
      now = await new Promise(requestAnimationFrame);
    }
    return (frames * 1000) / (now - start);
  }, pixelsPerFrame);
}
