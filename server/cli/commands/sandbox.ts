import { SANDBOX_MODES } from '@/lib/sandbox';
import { checkTeamSandbox } from '@/server/services/settings/checkup';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson } from '../terminal';

type Options = CommonOptions & { read?: string[] | true; write?: string[] | true };

/** An option with no folder empties its list. */
const listOf = (option: Options['read']) => (option === true ? [] : option);

export function sandbox(given: string | undefined, options: Options): Promise<number> {
  const mode = SANDBOX_MODES.find((known) => known === given);
  const change = { mode, readable: listOf(options.read), writable: listOf(options.write) };
  return withClient(options, async (client) => {
    const isChange = Object.values(change).some(Boolean);
    const status = await (isChange ? client.sandbox.change.mutate(change) : client.sandbox.status.query());
    const { message, advice } = checkTeamSandbox(status) ?? {
      message: 'Steps run outside the sandbox until the first author is added.',
      advice: status.fault,
    };
    const lines = [
      `${status.mode}: ${message}`,
      ...(advice ? [advice] : []),
      ...status.readable.map((path) => `read   ${path}`),
      ...status.writable.map((path) => `write  ${path}`),
    ];
    if (options.json) printJson(status);
    else console.log(lines.map((line) => harmless(line)).join('\n'));
    return EXIT.succeeded;
  });
}
