import type { Command } from 'commander';
import { MAX_APPROVALS } from '@/lib/publishing/publishing';
import { handledBy, integerUpTo, reporting, serialNumber } from './options';

export function addPublishing(program: Command): void {
  reporting(program, 'push', "send the project's definitions to the server at ROUTINELY_URL, all or nothing")
    .option('--dry-run', 'say what it would do, and change nothing')
    .option('--prune', 'remove the definitions that only the server has')
    .option('--request', "ask for approvals, even with an admin's token")
    .action(handledBy(async () => (await import('../commands/push')).push));

  reporting(program, 'protect <routine>', 'let a routine change only with approvals')
    .option('--approvals <count>', 'how many people must approve; 2 at first', integerUpTo(MAX_APPROVALS, 1))
    .action(handledBy(async () => (await import('../commands/publish')).protect));
  reporting(program, 'unprotect <routine>', 'let it run as its file is again').action(
    handledBy(async () => (await import('../commands/publish')).unprotect),
  );

  const publish = program.command('publish').description('ask for changes to protected routines, and roll them back');
  reporting(publish, 'list', 'list the protected routines, and what waits to be published').action(
    handledBy(async () => (await import('../commands/publish')).listProtected),
  );
  reporting(publish, 'diff <routine>', 'show what publishing would change')
    .option('--number <version>', 'this version, and not the latest', serialNumber)
    .action(handledBy(async () => (await import('../commands/publish')).showDiff));
  reporting(publish, 'request <routine>', 'ask others to approve its latest version')
    .option('--number <version>', 'this version, and not the latest', serialNumber)
    .option('--note <text>', 'a word to the approvers')
    .action(handledBy(async () => (await import('../commands/publish')).request));
  reporting(publish, 'show <request>', "show a request's changes, findings and approvals").action(
    handledBy(async () => (await import('../commands/publish')).showRequest),
  );
  reporting(publish, 'withdraw <request>', 'take your request back').action(
    handledBy(async () => (await import('../commands/publish')).withdraw),
  );
  reporting(publish, 'history <routine>', 'list its publications, newest first').action(
    handledBy(async () => (await import('../commands/publish')).listPublications),
  );
  reporting(publish, 'rollback <routine>', 'make the publication before the live one live again')
    .option('--to <publication>', 'this one instead', serialNumber)
    .action(handledBy(async () => (await import('../commands/publish')).rollBack));
}
