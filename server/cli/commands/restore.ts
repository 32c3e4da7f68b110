import { formatCount } from '@/lib/words';
import { noteMove } from '@/server/platform/database/moved';
import { connectDatabase } from '@/server/platform/database/open';
import { UserError } from '@/server/platform/errors';
import { readSettings } from '@/server/platform/settings';
import type { Held } from '@/server/services/backup/hold';
import { keyPlaceFor } from '@/server/services/backup/key';
import type { FilesReport } from '@/server/services/backup/project-files';
import { checkBackup, type RestoreOptions, restoreBackup } from '@/server/services/backup/restore';
import { STOP_FIRST } from '@/server/services/backup/target';
import { alone } from '../alone';
import { type CommonOptions, isRemote } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson } from '../terminal';
import { contentsOf } from './backup';

const NAMES_SHOWN = 20;
const STOP_AND_BACK_UP = 'It would go on with the embedded database. Stop it, make the backup again, and restore that.';

export async function restore(
  path: string,
  options: CommonOptions & RestoreOptions & { check?: boolean },
): Promise<number> {
  if (isRemote() && !options.check) {
    throw new UserError(
      'invalid',
      'A restore needs the database to itself. Run it where the server runs, without ROUTINELY_URL.',
    );
  }
  const settings = readSettings(options.project, process.env);
  const summary = await checkBackup(path);
  const key = await keyPlaceFor(settings, summary.key_fingerprint);
  const leavesEmbedded = Boolean(settings.databaseUrl && options.moved);
  const advice = leavesEmbedded ? STOP_AND_BACK_UP : STOP_FIRST;
  const restored = options.check
    ? undefined
    : await alone(settings, { open: connectDatabase, advice, leavesEmbedded }, async (database) => {
        const report = await restoreBackup(settings, database, { path, summary }, options);
        if (leavesEmbedded || database.embedded) await noteMove(settings);
        return report;
      });
  const { created_at, routinely, key_fingerprint } = summary;
  const lines = [
    `${restored ? 'Restored' : `${path} is whole. It is`} the backup of ${created_at}, from Routinely ${routinely}: ${contentsOf(summary)}.`,
    ...(restored && leavesEmbedded ? ['From now on, every command in this project needs ROUTINELY_DATABASE_URL.'] : []),
    ...listed('The backup left out:', summary.left_out),
    ...(restored?.project_files ? aboutFiles(restored.project_files) : []),
    ...(restored?.held ? aboutHeld(restored.held) : []),
    ...(key.fits
      ? []
      : [
          '',
          `The backup's key, ${key_fingerprint}, is not in ${key.place}. Put it there before you start a server.`,
          'Without it no stored secret can be read, no run that needs secrets starts or goes on, signed webhooks and notification channels fail, and everyone signs in again. If it is lost, "routinely key reset" starts over.',
        ]),
  ];
  if (options.json) printJson({ restored: Boolean(restored), ...summary, ...restored, key });
  else console.log(harmless(lines.join('\n')));
  return EXIT.succeeded;
}

function listed(title: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const more = names.length > NAMES_SHOWN ? [`and ${names.length - NAMES_SHOWN} more`] : [];
  return ['', title, ...[...names.slice(0, NAMES_SHOWN), ...more].map((name) => `  ${name}`)];
}

function aboutFiles({ written, different, copies_in, only_in_folder }: FilesReport): string[] {
  return [
    ...listed('Written to the project folder:', written),
    ...listed(
      `These differ from the backup's. They stay, and are what will run. The backup's are in ${copies_in}:`,
      different,
    ),
    ...listed(
      'In the folder and not in the backup. They stay, and their schedules and triggers will fire:',
      only_in_folder,
    ),
  ];
}

function aboutHeld({ runs, schedules, events, run_ends, notifications }: Held): string[] {
  const lines = [
    ...listed(
      'Held, since they may have gone on after the backup. Check each, then resume it, cancel it or decide its review:',
      runs,
    ),
    ...listed('Their ticks since the backup start no run:', schedules),
    ...listed('These events and ends of runs will trigger nothing:', [...events, ...run_ends]),
    ...(notifications > 0
      ? ['', `Marked as failed, since they may have been sent: ${formatCount(notifications, 'notification')}.`]
      : []),
  ];
  if (lines.length === 0) return [];
  return [
    ...lines,
    '',
    'If nothing has run since the backup, restore it again with --replace --moved, and all of this goes on.',
  ];
}
