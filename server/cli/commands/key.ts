import { commandToSet } from '@/lib/environments';
import type { Database } from '@/server/platform/database/database';
import { openDatabase } from '@/server/platform/database/open';
import { UserError } from '@/server/platform/errors';
import { readSettings, type Settings } from '@/server/platform/settings';
import { STOP_OTHERS } from '@/server/services/secrets/key-change';
import { rotateKey } from '@/server/services/secrets/rotate';
import { type Losses, startOver } from '@/server/services/secrets/start-over';
import { alone } from '../alone';
import { type CommonOptions, isRemote } from '../connect';
import { EXIT } from '../exit';
import { printJson } from '../terminal';

export async function rotate(options: CommonOptions): Promise<number> {
  const rotation = await withKeyAlone(options, rotateKey);
  const { rotated, key_file, resealed, unreadable } = rotation;
  const lines = [
    rotated
      ? `Rotated the key, and encrypted ${resealed} stored ${resealed === 1 ? 'value' : 'values'} again. The cache is empty, and everyone has to sign in again.`
      : 'The database already has the new key.',
    unreadable > 0 && `${unreadable} could not be decrypted with the old key either, and stay as they were.`,
    key_file
      ? `The new key is in ${key_file}. Back it up.`
      : 'Now set ROUTINELY_SECRET_KEY to the new key, wherever Routinely starts.',
  ];
  if (options.json) printJson(rotation);
  else console.log(lines.filter(Boolean).join('\n'));
  return EXIT.succeeded;
}

export async function reset(options: CommonOptions & { yes?: boolean }): Promise<number> {
  const { yes = false } = options;
  const losses = await withKeyAlone(options, (settings, database) => startOver(settings, database, yes));
  const verdict = yes
    ? 'Started over with the new key.'
    : 'Nothing was changed. If the old key is gone for good, run "routinely key reset --yes". That cannot be undone.';
  if (options.json) printJson({ reset: yes, ...losses });
  else console.log([...describe(losses), verdict].join('\n'));
  return yes ? EXIT.succeeded : EXIT.invalid;
}

function describe({ secrets, settings, cancelled_runs }: Losses): string[] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ''] : [];
  return [
    ...section(
      'Secrets to set again:',
      secrets.map(({ name, environment }) => commandToSet(name, environment)),
    ),
    ...section(
      'To enter again in Settings:',
      settings.map(({ what, count }) => `${what}: ${count}`),
    ),
    ...section('Runs that cannot go on, and are cancelled when a server next starts:', cancelled_runs),
  ];
}

/** With the database to itself, and no worker, so that nothing is encrypted meanwhile. */
async function withKeyAlone<Result>(
  { project }: CommonOptions,
  work: (settings: Settings, database: Database) => Promise<Result>,
): Promise<Result> {
  if (isRemote())
    throw new UserError(
      'invalid',
      "The key is changed on the server's own machine. Run this there, without ROUTINELY_URL.",
    );
  const settings = readSettings(project, process.env);
  return alone(settings, { open: openDatabase, advice: STOP_OTHERS }, (database) => work(settings, database));
}
