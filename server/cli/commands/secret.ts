import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { commandToSet, type EnvironmentName, withoutLastLineBreak } from '@/lib/environments';
import { LIMITS } from '@/lib/limits';
import { UserError } from '@/server/platform/errors';
import type { SecretUse } from '@/server/services/secrets/overview';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { readText } from '../run-request';
import { harmless, printJson, table } from '../terminal';

type PlaceOptions = CommonOptions & { environment: EnvironmentName };

export async function setSecret(name: string, options: PlaceOptions): Promise<number> {
  const { environment } = options;
  if (name.includes('=')) {
    const message =
      "Give only the name. The value is read from standard input, so that it stays out of the shell's history.";
    throw new UserError('invalid', message);
  }
  const value = process.stdin.isTTY
    ? await askUnseen(`Value of ${harmless(name)}: `)
    : withoutLastLineBreak(await readText('-', LIMITS.requestBytes));
  await withClient(options, (client) => client.secrets.set.mutate({ name, environment, value }));
  if (options.json) printJson({ name, environment });
  else console.log(`Set ${name} in ${environment}.`);
  return EXIT.succeeded;
}

async function askUnseen(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(question);
  // Ctrl-C and Ctrl-D close it with no line.
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  process.stderr.write('\n');
  return value;
}

export async function removeSecret(name: string, options: PlaceOptions): Promise<number> {
  const { environment } = options;
  await withClient(options, (client) => client.secrets.remove.mutate({ name, environment }));
  if (options.json) printJson({ name, environment });
  else console.log(`Removed ${name} from ${environment}.`);
  return EXIT.succeeded;
}

export async function listSecrets(options: CommonOptions & { environment?: EnvironmentName }): Promise<number> {
  const all = await withClient(options, (client) => client.secrets.list.query());
  const isWanted = ({ environment }: { environment: EnvironmentName }) =>
    environment === (options.environment ?? environment);
  const [items, missing] = [all.items.filter(isWanted), all.missing.filter(isWanted)];
  if (options.json) {
    printJson({ ...all, items, missing });
    return EXIT.succeeded;
  }
  if (all.key_problem) console.error(`warning: ${all.key_problem}`);
  const rows = items.map(({ name, environment, set_by, set_at, is_lost, used_by }) => [
    name,
    environment,
    harmless(set_by),
    is_lost ? 'lost: set it again' : set_at,
    namesOf(used_by),
  ]);
  if (rows.length > 0) console.log(table([['NAME', 'ENVIRONMENT', 'SET BY', 'SET AT', 'USED BY'], ...rows]));
  else console.log('No secrets yet. Set one with "routinely secret set NAME".');
  if (missing.length > 0) console.log('\nNeeded, and not set:');
  for (const { name, environment, used_by } of missing)
    console.log(`  ${harmless(commandToSet(name, environment))}   # for ${namesOf(used_by)}`);
  return EXIT.succeeded;
}

function namesOf(uses: SecretUse[]): string {
  const names = uses.map(({ kind, name }) => (kind === 'provider' ? `provider ${name}` : name));
  return harmless([...new Set(names)].join(', ')) || '-';
}
