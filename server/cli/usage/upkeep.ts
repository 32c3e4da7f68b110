import { Argument, type Command, Option } from 'commander';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { SANDBOX_MODES } from '@/lib/sandbox';
import { environmentOption, handledBy, reporting } from './options';

export function addUpkeep(program: Command): void {
  const secret = program.command('secret').description('store the values of {{ secrets.NAME }}, encrypted');
  reporting(secret, 'set <name>', 'store a secret; its value is standard input')
    .addOption(environmentOption('the environment that gets it').default(DEFAULT_ENVIRONMENT))
    .action(handledBy(async () => (await import('../commands/secret')).setSecret));
  reporting(secret, 'list', 'list the names of the secrets, what uses them, and those that are lacking')
    .addOption(environmentOption("only this environment's"))
    .action(handledBy(async () => (await import('../commands/secret')).listSecrets));
  reporting(secret, 'remove <name>', 'remove a secret')
    .addOption(environmentOption('the environment that has it').default(DEFAULT_ENVIRONMENT))
    .action(handledBy(async () => (await import('../commands/secret')).removeSecret));

  reporting(program, 'sandbox', 'show or set whether the commands of routines run in the sandbox')
    .addArgument(new Argument('[mode]', '"auto" is on once there has been an author').choices(SANDBOX_MODES))
    .option('--read [folders...]', 'the further folders that steps may read')
    .option('--write [folders...]', 'the further folders that steps may write')
    .action(handledBy(async () => (await import('../commands/sandbox')).sandbox));

  reporting(program, 'prune', 'delete the runs and logs that are older than the "retention" of routinely.yaml')
    .option('--dry-run', 'only count what would go')
    .addOption(
      new Option('--confirm', 'first confirm that retention, so that servers prune by it too').conflicts('dryRun'),
    )
    .action(handledBy(async () => (await import('../commands/prune')).prune));

  reporting(program, 'backup [file]', "save the database and the project's definitions in one file")
    .option('--force', 'replace the file if it exists')
    .action(handledBy(async () => (await import('../commands/backup')).backup));
  reporting(program, 'restore <file>', 'load a backup into an empty database')
    .option('--replace', 'give up all that the database holds')
    .option('--moved', 'nothing has run since the backup, so open runs, ticks and notifications go on by themselves')
    .option('--no-files', 'leave the project folder as it is')
    .addOption(new Option('--check', 'only check the file').conflicts(['replace', 'moved']))
    .action(handledBy(async () => (await import('../commands/restore')).restore));

  const key = program.command('key').description('replace the key that encrypts secrets');
  reporting(key, 'rotate', 'encrypt everything again with a new key').action(
    handledBy(async () => (await import('../commands/key')).rotate),
  );
  reporting(key, 'reset', 'start over after the key was lost, and list the secrets to set again')
    .option('-y, --yes', 'do it; without this, only show what would be given up')
    .action(handledBy(async () => (await import('../commands/key')).reset));
}
