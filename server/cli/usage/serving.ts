import { type Command, InvalidArgumentError, Option } from 'commander';
import { handledBy, integerUpTo, reporting } from './options';

const DEFAULT_PORT = 7420;
/** Under the ten seconds after which Docker and most supervisors kill a process. */
const SERVER_DRAIN_SECONDS = 8;
/** A step's default time-out. */
const WORKER_DRAIN_SECONDS = 1_800;

function workerName(text: string): string {
  if (/^[\w.@:-]{1,100}$/.test(text)) return text;
  throw new InvalidArgumentError('It is up to 100 letters, digits, and "_", ".", "@", ":" or "-".');
}

function working(program: Command, name: string, description: string, drainSeconds: number): Command {
  return program
    .command(name)
    .description(description)
    .option('--concurrency <count>', 'how many runs to drive at once; by default 200', integerUpTo(10_000, 1))
    .option('--labels <labels>', 'what this machine has, for "runs_on", with commas between')
    .option('--name <name>', 'how pages show it; by default its host and process id', workerName)
    .option('--drain <seconds>', 'how long steps may take to finish at a stop', integerUpTo(604_800, 0), drainSeconds)
    .addOption(new Option('--log-format <format>', 'how to log').choices(['text', 'json']).env('ROUTINELY_LOG_FORMAT'));
}

export function addServing(program: Command): void {
  working(program, 'serve', 'serve the pages and the API, and drive runs', SERVER_DRAIN_SECONDS)
    .option('--port <port>', 'the port; 0 picks a free one', integerUpTo(65_535, 0), DEFAULT_PORT)
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .addOption(new Option('--no-worker', 'leave all runs to "routinely worker"').conflicts(['concurrency', 'labels']))
    .action(handledBy(async () => (await import('../commands/serve')).serve));

  working(
    program,
    'worker',
    'drive runs from a Postgres server, beside servers and other workers',
    WORKER_DRAIN_SECONDS,
  )
    .hook('preAction', (worker) => {
      worker.setOptionValue('isFolderNamed', program.getOptionValueSource('project') === 'cli');
    })
    .action(handledBy(async () => (await import('../commands/worker')).worker));

  const workers = program.command('workers').description('see the servers and workers');
  reporting(workers, 'list', 'list them, with their labels and load').action(
    handledBy(async () => (await import('../commands/workers')).listWorkers),
  );
}
