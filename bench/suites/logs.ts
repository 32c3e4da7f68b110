import { inBrowser, openMs } from '../browser';
import { BUDGETS } from '../budgets';
import { medianMs, medianOf, type Report, type Suite, timeMs } from '../measure';
import { type BenchServer, inProject } from '../project';
import { PRINTER } from '../routines';

export const logs: Suite = async (report) => {
  await timeLog(report, 100_000);
  await longLog(report);
};

export const longLog: Suite = (report) => timeLog(report, 1_000_000);

function timeLog(report: Report, lines: number): Promise<void> {
  return inProject(async ({ define, serving }) => {
    define('printer', PRINTER);
    await serving(async (server) => {
      await server.run('printer', { lines: 1_000 });
      let id = '';
      const intake = (lines * 1000) / (await timeMs(async () => ({ id } = await server.run('printer', { lines }))));
      const budget = BUDGETS.logIntake;
      report({ what: `log intake, ${lines} lines`, via: 'REST', value: intake, unit: 'lines/s', budget });

      const window = (): Promise<unknown> => server.trpc.logs.read.query({ id, from: lines / 2, limit: 500 });
      report({ what: `read 500 of ${lines} lines`, via: 'tRPC', value: await medianMs(window), unit: 'ms' });
      const search = (): Promise<void> => searchAll(server, id, `line ${lines - 1} `);
      report({ what: `search ${lines} lines`, via: 'tRPC', value: await medianMs(search, 3), unit: 'ms' });
      const download = async (): Promise<unknown> => (await server.get(`/runs/${id}/log`)).arrayBuffer();
      report({ what: `download ${lines} lines`, via: 'REST', value: await medianMs(download, 3), unit: 'ms' });
      await inBrowser(server, async (page) => {
        const lastLine = { selector: '[aria-label="Log"]', text: `line ${lines} ` };
        const value = await medianOf(() => openMs(page, `/runs/${id}`, lastLine), 3);
        report({ what: `open a run of ${lines} lines`, via: 'page', value, unit: 'ms', budget: BUDGETS.openLongRun });
      });
    });
  });
}

async function searchAll({ trpc }: BenchServer, id: string, text: string): Promise<void> {
  let page = { cursor: 0, more: true };
  while (page.more) page = await trpc.logs.search.query({ id, text, after: page.cursor });
}
