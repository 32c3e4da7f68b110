import { Command } from 'commander';
import { VERSION } from '@/server/platform/package';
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

/** Every command, with its arguments and options. */
export function createProgram(): Command {
  const program: Command = new Command('routinely')
    .description('Runs routines durably, heals their failures, and shows them in the browser.')
    .on('option:version', () => assertAlone(program))
    .version(VERSION)
    .option('--project <dir>', 'the project folder', '.')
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
  return program;
}
