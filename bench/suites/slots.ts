import { medianMs, type Suite } from '../measure';
import { inProject } from '../project';
import { dataFlow } from '../routines';

export const slots: Suite = (report) =>
  inProject(({ define, serving }) =>
    serving(async (server) => {
      define('in-turn', `concurrency: 1\n${dataFlow(1)}`);
      await server.run('in-turn');
      for (const count of [100, 1_000]) {
        const drain = (): Promise<unknown> => Promise.all(Array.from({ length: count }, () => server.run('in-turn')));
        const value = (await medianMs(drain, 1)) / count;
        report({ what: `${count} runs queued for one slot, each`, via: 'REST', value, unit: 'ms' });
      }
    }),
  );
