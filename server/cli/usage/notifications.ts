import { Argument, type Command, Option } from 'commander';
import { ENVIRONMENTS } from '@/lib/environments';
import { EVENTS as NOTICE_EVENTS, NOTICE_STATUSES, SECURITIES } from '@/lib/notifications/channel';
import { handledBy, integerUpTo, limitOption, reporting } from './options';

const notifying = (name: keyof typeof import('../commands/notifications')) =>
  handledBy(async () => (await import('../commands/notifications'))[name]);

function describingChannel(command: Command): Command {
  return command
    .addOption(new Option('--events <events...>', 'what it hears of; by default all').choices(NOTICE_EVENTS))
    .option('--routines [names...]', 'only these routines; with no name, all')
    .addOption(
      new Option('--environments [names...]', 'only these environments; with no name, all').choices(ENVIRONMENTS),
    )
    .option('--secret-file <file>', "a file with the webhook's URL or the SMTP password; - is standard input")
    .option('--host <host>', 'the SMTP server')
    .option('--port <port>', 'its port; by default 587, 465 or 25, by --security', integerUpTo(65_535, 1))
    .addOption(new Option('--security <security>', 'its encryption; by default starttls').choices(SECURITIES))
    .option('--user <name>', 'the SMTP user')
    .option('--from <address>', 'the sender')
    .option('--to [addresses...]', 'fixed recipients')
    .option('--reviewers', 'also write to those whom a review waits for')
    .option('--no-reviewers', 'stop writing to them');
}

export function addNotifications(program: Command): void {
  const notifications = program
    .command('notifications')
    .description('send word of reviews and failures, by webhook or e-mail');
  reporting(notifications, 'list', 'list the channels').action(notifying('list'));
  describingChannel(reporting(notifications, 'add', 'add a channel'))
    .addArgument(new Argument('<kind>', 'a Slack-compatible webhook, or e-mail').choices(['slack', 'email']))
    .argument('<name>', 'what to call it')
    .action(notifying('add'));
  describingChannel(reporting(notifications, 'edit <name>', 'change what the options name, and keep the rest')).action(
    notifying('edit'),
  );
  reporting(notifications, 'remove <name>', 'remove a channel and its deliveries').action(notifying('remove'));
  reporting(notifications, 'test <name>', 'send a test')
    .option('--to <address>', "where an e-mail goes; by default to you, or the channel's first address")
    .action(notifying('test'));
  reporting(notifications, 'deliveries', 'list the messages and how each fared, newest first')
    .option('--channel <name>', "only this channel's")
    .addOption(new Option('--status <status>', 'only those with this status').choices(NOTICE_STATUSES))
    .addOption(limitOption())
    .action(notifying('deliveries'));
  reporting(notifications, 'resend <delivery>', 'send a failed one again').action(notifying('resend'));
  reporting(notifications, 'mine', 'show or set whether you get e-mail about the reviews that wait for you')
    .addArgument(new Argument('[state]', 'turns it on or off').choices(['on', 'off']))
    .action(notifying('mine'));
}
