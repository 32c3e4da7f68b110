import { Command } from 'commander';
import { VERSION } from '@/server/platform/package';
import { projectAbove } from './find-project';
import { harmless } from './terminal';
import { addAccess } from './usage/access';
import { addNotifications } from './usage/notifications';
import { addProject } from './usage/project';
import { addPublishing } from './usage/publishing';
import { addReviews } from './usage/reviews';
import { addRuns } from './usage/runs';
import { addServing } from './usage/serving';
import { addTriggers } from './usage/triggers';
import { addUpkeep } from './usage/upkeep';

/** Else `run release --version 1.2.0` would print a version, run nothing and exit with 0. */
function assertAlone(program: Command): void {
  if (process.argv.slice(2).length === 1) return;
  program.error(
    'error: --version stands alone, and prints the version of Routinely. A routine takes its inputs as --input version=VALUE.',
  );
}

/** These make a project where they are. */
const FOUNDING = ['init', 'restore'];

/** Else a subfolder would get a database of its own, and `lint` and `test` would pass there on nothing. */
function findProject(program: Command, command: Command): void {
  if (program.getOptionValueSource('project') === 'cli' || FOUNDING.includes(command.name())) return;
  const dir = projectAbove(process.cwd());
  if (!dir) return;
  program.setOptionValue('project', dir);
  if (command.opts().logFormat !== 'json') console.error(`Using the project in ${harmless(dir)}.`);
}

/** Every command, with its arguments and options. */
export function createProgram(): Command {
  const program: Command = new Command('routinely')
    .description('Runs routines durably, heals their failures, and shows them in the browser.')
    .on('option:version', () => assertAlone(program))
    .version(VERSION)
    .option('--project <dir>', 'the project folder', '.')
    .hook('preAction', findProject)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  addServing(program);
  addProject(program);
  addRuns(program);
  addTriggers(program);
  addReviews(program);
  addNotifications(program);
  addPublishing(program);
  addAccess(program);
  addUpkeep(program);
  // Set last, as commands would inherit it.
  program.showHelpAfterError(
    'To run a routine: "routinely run NAME", with --dry-run for its plan. "routinely --help" lists the commands.',
  );
  return program;
}
