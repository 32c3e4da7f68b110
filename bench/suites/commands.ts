import { BUDGETS } from '../budgets';
import { type Budget, medianMs, type Suite, timeMs } from '../measure';
import { inProject } from '../project';
import { dataFlow, PRINTER } from '../routines';

/** On the embedded database, whichever the other suites use. */
export const quickCommands: Suite = (report) =>
  inProject(
    async ({ define, command }) => {
      const time = async (what: string, budget: Budget, ...args: string[]): Promise<void> =>
        report({ what, via: 'command', value: await medianMs(() => command(...args)), unit: 'ms', budget });
      define('one', dataFlow(1));
      await time('--help', BUDGETS.quickCommand, '--help');
      await time('lint, 1 step', BUDGETS.quickCommand, 'lint');
      await time('run, 1 step, embedded', BUDGETS.embeddedRun, 'run', 'one');
    },
    { ROUTINELY_DATABASE_URL: undefined },
  );

export const commands: Suite = async (report) => {
  await quickCommands(report);
  await otherCommands(report);
};

const otherCommands: Suite = (report) =>
  inProject(async ({ define, command, serving }) => {
    const time = async (what: string, ...args: string[]): Promise<void> =>
      report({ what, via: 'command', value: await medianMs(() => command(...args), 3), unit: 'ms' });

    define('one', dataFlow(1));
    await time('run --local, 1 step', 'run', 'one', '--local');
    report({
      what: 'run, 1 step, first use',
      via: 'command',
      value: await timeMs(() => command('run', 'one')),
      unit: 'ms',
    });
    await time('run, 1 step', 'run', 'one');
    await serving(() => time('run, 1 step, beside a server', 'run', 'one'));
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
