import { medianMs, type Suite, timeMs } from '../measure';
import { inProject } from '../project';
import { dataFlow, PRINTER } from '../routines';

export const commands: Suite = (report) =>
  inProject(async ({ define, command, serving }) => {
    const time = async (what: string, ...args: string[]): Promise<void> =>
      report({ what, via: 'command', value: await medianMs(() => command(...args), 3), unit: 'ms' });

    define('one', dataFlow(1));
    await time('--help', '--help');
    await time('lint, 1 step', 'lint');
    await time('run --local, 1 step', 'run', 'one', '--local');
    report({
      what: 'run, 1 step, first use',
      via: 'command',
      value: await timeMs(() => command('run', 'one')),
      unit: 'ms',
    });
    await time('run, 1 step', 'run', 'one');
    await serving(async (server) => {
      report({ what: 'serve: start', via: 'command', value: server.startMs, unit: 'ms' });
      report({ what: 'serve: memory after start', via: 'command', value: server.memoryMb(), unit: 'MB' });
      await time('run, 1 step, beside a server', 'run', 'one');
    });
    define('printer', PRINTER);
    await time('run, printing 100,000 lines', 'run', 'printer', '--input', 'lines=100000');
    for (const steps of [5, 5_000]) {
      define('many', dataFlow(steps));
      await time(`run --dry-run --local, ${steps} steps`, 'run', 'many', '--dry-run', '--local');
    }
    for (const steps of [500, 5_000]) {
      define('many', dataFlow(steps));
      await time(`lint, ${steps} steps`, 'lint');
      await time(`run, ${steps} steps`, 'run', 'many');
    }
  });
