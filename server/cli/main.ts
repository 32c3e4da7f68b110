#!/bin/sh
// The build adds a line that has the shell start `node --`. Without the `--`, Node reads a command's --env-file itself.

import { CommanderError } from 'commander';
import { UserError } from '@/server/platform/errors';
import { EXIT, exit, printFailureJson } from './exit';
import { createProgram } from './program';

const program = createProgram();

await program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) throw error;
  if (error.exitCode === 0) return exit(EXIT.succeeded);
  // The options were not parsed, and commander has already told stderr why.
  if (process.argv.includes('--json'))
    printFailureJson(new UserError('invalid', error.message.replace(/^error: /, '')));
  return exit(EXIT.invalid);
});
