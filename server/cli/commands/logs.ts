import { once } from 'node:events';
import { didYouMean } from '@/lib/routine/suggest';
import { fileStepId, isWithin } from '@/lib/run/elements';
import { UserError } from '@/server/platform/errors';
import { type Client, type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { follow, startOf } from '../follow';
import { Progress, type ProgressOptions } from '../progress';

type LogsOptions = CommonOptions & ProgressOptions & { routine?: string; follow?: boolean };

export function logs(run: string | undefined, options: LogsOptions): Promise<number> {
  return withClient(options, async (client) => {
    const id = run ?? (await newestRun(client, options.routine));
    const start = await startOf(client, id);
    const { step } = options;
    if (step !== undefined && !start.state.steps.has(fileStepId(step))) {
      throw new UserError('not-found', `The run has no step "${step}".${didYouMean(step, start.state.steps.keys())}`);
    }
    if (options.follow && process.stderr.isTTY) {
      console.error(`Following run ${id}. If its process was killed, it moves only after "routinely resume ${id}".`);
    }
    const printer = options.json ? jsonPrinter(step) : new Progress(start.state, { ...options, isWholeLog: true });
    const readerLeft = once(process.stdout, 'error');
    const printed = follow(client, id, start, options.follow ? 'idle' : 'stored', (events, lines) => {
      printer.show(events, lines);
      return readerCaughtUp();
    });
    await Promise.race([printed, readerLeft]).finally(() => printer.close());
    return EXIT.succeeded;
  });
}

/** A log can be larger than memory, so no more is fetched while a pager holds the output up. */
function readerCaughtUp(): Promise<void> {
  return new Promise((resolve) => process.stdout.write('', (error) => error || resolve()));
}

function jsonPrinter(step: string | undefined): Pick<Progress, 'show' | 'close'> {
  let separator = '';
  process.stdout.write('[');
  return {
    show(_, lines) {
      const shown = lines.filter((line) => step === undefined || isWithin(line.step, step));
      if (shown.length === 0) return;
      const texts = shown.map((line) => JSON.stringify({ ...line, at: new Date(line.at) }));
      process.stdout.write(`${separator}\n${texts.join(',\n')}`);
      separator = ',';
    },
    close: () => void process.stdout.write('\n]\n'),
  };
}

async function newestRun(client: Client, routine: string | undefined): Promise<string> {
  const [newest] = (await client.runs.list.query({ routine, limit: 1 })).items;
  if (newest) return newest.id;
  throw new UserError(
    'not-found',
    `${routine ? `"${routine}" has` : 'There are'} no runs yet. Start one with "routinely run NAME".`,
  );
}
