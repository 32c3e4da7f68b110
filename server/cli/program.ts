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

/** Every command, with its arguments and options. */
export function createProgram(): Command {
  const program = new Command('routinely')
    .description('Runs routines durably, heals their failures, and shows them in the browser.')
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
