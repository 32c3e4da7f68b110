import { type Command, InvalidArgumentError, Option } from 'commander';
import { ENVIRONMENTS } from '@/lib/environments';
import { exit, reportFailure } from '../exit';
import { LOG_LEVELS } from '../log-level';

// biome-ignore lint/suspicious/noExplicitAny: commander gives each command the arguments that it declared
type Handler = (...args: any[]) => Promise<number>;

/** Each command's code is loaded only when it runs, which keeps `lint` and `--help` quick. */
export function handledBy(load: () => Promise<Handler>): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const options = this.optsWithGlobals();
    const handler = await load();
    await exit(await handler(...this.processedArgs, options).catch((error) => reportFailure(error, options.json)));
  };
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function integerUpTo(max: number, min: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function reporting(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print one JSON document');
}

export function environmentOption(description: string): Option {
  return new Option('--environment <name>', description).choices(ENVIRONMENTS);
}

export function showingProgress(command: Command): Command {
  return command
    .addOption(new Option('--log-level <level>', 'how much to show').choices(LOG_LEVELS).default('info'))
    .option('--debug', 'the same as --log-level debug');
}

export function searching(command: Command): Command {
  return command
    .option('--person <name>', 'only those of this person, or of token:NAME')
    .option('--from <date>', 'from this local day on, such as 2030-01-31')
    .option('--to <date>', 'up to and with this day')
    .option('--text <text>', 'only those that hold this text');
}

export function limitOption(byDefault = 50): Option {
  return new Option('--limit <count>', 'how many').argParser(integerUpTo(1_000, 1)).default(byDefault);
}

/** Up to what the database's `integer` holds. */
export const serialNumber = integerUpTo(2 ** 31 - 1, 1);
