import { inBrowser, loadedMs } from '../browser';
import { FEATURES } from '../features';
import { type Figure, medianMs, medianOf, type Report, type Suite } from '../measure';
import { inScene } from '../scene';

const USUAL_SIZE = 50;

/** Each feature through each of its interfaces. A job that grows with the size may take ten times as long, and no more. */
export const features: Suite = async (report) => {
  const usual = new Map<string, number>();
  await timeFeatures(USUAL_SIZE, (figure) => {
    usual.set(figure.via + figure.what, figure.value);
    report({ ...figure, what: `${figure.what}, size ${USUAL_SIZE}` });
  });
  await timeFeatures(USUAL_SIZE * 10, ({ what, via, value, unit }) => {
    const before = usual.get(via + what) ?? Number.NaN;
    report({ what: `${what}, size ${USUAL_SIZE * 10}`, via, value, unit, budget: { atMost: Math.ceil(before * 10) } });
  });
};

function timeFeatures(size: number, report: Report): Promise<void> {
  return inScene(size, (scene, project) =>
    inBrowser(scene, async (page) => {
      for (const [what, ways] of Object.entries(FEATURES)) {
        const say = (via: Figure['via'], value: number): void => report({ what, via, value, unit: 'ms' });
        for (const via of ['tRPC', 'REST', 'MCP'] as const) {
          const call = ways[via];
          if (call) say(via, await medianMs(() => call(scene)));
        }
        const { command, page: sight } = ways;
        if (command) say('command', await medianMs(() => project.command(...command(scene)), 1));
        if (sight) say('page', await medianOf(() => loadedMs(page, sight(scene)), 1));
        // An open page would fetch again after each change that the next feature makes.
        await page.goto('about:blank');
      }
    }),
  );
}
