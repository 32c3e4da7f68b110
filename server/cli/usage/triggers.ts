import { type Command, Option } from 'commander';
import { OUTCOMES } from '@/lib/triggers/delivery';
import { handledBy, limitOption, reporting } from './options';

export function addTriggers(program: Command): void {
  const schedules = program.command('schedules').description('see when routines run by themselves, and pause them');
  reporting(schedules, 'list', 'list the schedules, with their next times').action(
    handledBy(async () => (await import('../commands/schedules')).listSchedules),
  );
  reporting(schedules, 'pause <routine>', 'skip its ticks until it is resumed').action(
    handledBy(async () => (await import('../commands/schedules')).pauseSchedule),
  );
  reporting(schedules, 'resume <routine>', 'go on from its next tick').action(
    handledBy(async () => (await import('../commands/schedules')).resumeSchedule),
  );
  reporting(schedules, 'ticks <routine>', 'list its ticks and what came of each, newest first')
    .addOption(limitOption())
    .action(handledBy(async () => (await import('../commands/schedules')).listTicks));

  const events = program.command('events').description('read and write the event stream, and see what triggers did');
  reporting(events, 'list', 'list events, newest first')
    .option('--name <name>', 'only events of this name')
    .option('--run <run>', 'only those that this run emitted')
    .addOption(limitOption())
    .action(handledBy(async () => (await import('../commands/events')).listEvents));
  reporting(events, 'emit <name>', 'store an event, and print its id')
    .addOption(new Option('--payload <json>', 'what comes with it').conflicts('payloadFile'))
    .option('--payload-file <file>', 'a JSON file of the payload; - is standard input')
    .option('--agent-role <role>', 'who it is from')
    .option('--stage <stage>', 'where the work stands')
    .option('--idempotency-key <key>', 'stores one event, however often it is sent')
    .action(handledBy(async () => (await import('../commands/events')).emitEvent));
  reporting(events, 'deliveries', 'list what triggers made of webhooks, events and the ends of runs')
    .option('--routine <name>', "only this routine's")
    .addOption(new Option('--outcome <outcome>', 'only those with this outcome').choices(OUTCOMES))
    .addOption(limitOption())
    .action(handledBy(async () => (await import('../commands/events')).listDeliveries));
}
