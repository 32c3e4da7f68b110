import { type Command, Option } from 'commander';
import { WAYS } from '@/lib/audit/entry';
import { ROLES } from '@/lib/roles';
import { collect, handledBy, integerUpTo, reporting, searching } from './options';

const aboutPeople = (name: keyof typeof import('../commands/people')) =>
  handledBy(async () => (await import('../commands/people'))[name]);

export function addAccess(program: Command): void {
  const people = program.command('people').description('invite people, and change what they may do');
  reporting(people, 'list', 'list the people').action(aboutPeople('list'));
  reporting(people, 'invite <email>', 'print a link with which someone joins')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('viewer'))
    .option('--group <group>', 'a group to put them in; may be repeated', collect)
    .option('--name <name>', 'their short name, which never changes; by default from the address')
    .option('--expires <time>', 'how long the link lasts, up to 30d', '7d')
    .action(aboutPeople('invite'));
  reporting(people, 'links', 'list the open invitations and reset links').action(aboutPeople('links'));
  reporting(people, 'revoke-link <person>', 'revoke an invitation or a reset link').action(aboutPeople('revokeLink'));
  reporting(people, 'set <person>', "change someone's role, address or display name")
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES))
    .option('--email <email>', 'their address')
    .option('--display-name <text>', 'how pages show them')
    .action(aboutPeople('set'));
  reporting(people, 'reset <person>', 'print a link that sets their password').action(aboutPeople('reset'));
  reporting(people, 'recover <person>', 'make them an admin, and print a reset link').action(aboutPeople('recover'));
  reporting(people, 'sign-out <person>', 'end all their sign-ins').action(aboutPeople('signOut'));
  reporting(people, 'remove <person>', 'remove them, with their sign-ins and tokens').action(aboutPeople('remove'));

  const groups = program.command('groups').description('gather people under a name that routines can use');
  reporting(groups, 'list', 'list the groups and their members').action(aboutPeople('listGroups'));
  reporting(groups, 'add <group> [people...]', 'put people in a group, which is made if new').action(
    aboutPeople('addToGroup'),
  );
  reporting(groups, 'remove <group> <people...>', 'take people out of a group').action(aboutPeople('removeFromGroup'));
  reporting(groups, 'delete <group>', 'delete a group').action(aboutPeople('deleteGroup'));

  reporting(program, 'sign-in', 'print a new one-time sign-in link').action(
    handledBy(async () => (await import('../commands/sign-in')).signIn),
  );

  const token = program.command('token').description('manage the tokens with which scripts call the API');
  reporting(token, 'create <name>', 'print a new token')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('operator'))
    .option('--expires <time>', 'how long it lasts, such as 90d; by default until it is revoked')
    .action(handledBy(async () => (await import('../commands/token')).createToken));
  reporting(token, 'list', 'list the tokens').action(
    handledBy(async () => (await import('../commands/token')).listTokens),
  );
  reporting(token, 'revoke <name>', 'revoke every token of that service, or one token by its id').action(
    handledBy(async () => (await import('../commands/token')).revokeToken),
  );

  searching(reporting(program, 'audit', 'show who did what, newest first'))
    .option('--action <action>', 'only this action, such as routine.saved, or all that start with a word')
    .option('--subject <name>', 'only what was done to this routine, run, person or other thing')
    .addOption(new Option('--via <way>', 'only what came this way').choices(WAYS))
    .option('--no-starts', 'leave out the starts of runs')
    .addOption(
      new Option('--export <format>', 'print all that match, for a file').choices(['ndjson', 'csv']).conflicts('json'),
    )
    .option('--limit <count>', 'how many; 50 unless it is an export', integerUpTo(100_000, 1))
    .action(handledBy(async () => (await import('../commands/audit')).audit));
}
