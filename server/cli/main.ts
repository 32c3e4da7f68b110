#!/bin/sh
// The build adds a line that has the shell start `node --`. Without the `--`, Node reads a command's --env-file itself.

import { Command, CommanderError } from 'commander';
import { UserError } from '@/server/platform/errors';
import { VERSION } from '@/server/platform/package';
import { EXIT, exit, printFailureJson } from './exit';
import { addAccess } from './usage/access';
import { addNotifications } from './usage/notifications';
import { addProject } from './usage/project';
import { addPublishing } from './usage/publishing';
import { addReviews } from './usage/reviews';
import { addRuns } from './usage/runs';
import { addServing } from './usage/serving';
import { addTriggers } from './usage/triggers';
import { addUpkeep } from './usage/upkeep';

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

await program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) throw error;
  if (error.exitCode === 0) return exit(EXIT.succeeded);
  // The options were not parsed, and commander has already told stderr why.
  if (process.argv.includes('--json'))
    printFailureJson(new UserError('invalid', error.message.replace(/^error: /, '')));
  return exit(EXIT.invalid);
});
