import { Argument, type Command, Option } from 'commander';
import { ENVIRONMENTS } from '@/lib/environments';
import { DEFAULT_REPLAYED_RUNS, MAX_REPLAYED_RUNS } from '@/lib/replay/replay';
import { RUN_TRIGGERS } from '@/lib/run/filter';
import { RUN_STATUSES } from '@/lib/run/status';
import {
  collect,
  environmentOption,
  handledBy,
  integerUpTo,
  limitOption,
  reporting,
  searching,
  serialNumber,
  showingProgress,
} from './options';

function driving(command: Command): Command {
  return showingProgress(command)
    .option('--env-file <file>', 'secrets and the model key, as NAME=value lines')
    .option('--wait', 'stay while the run waits for a timer or a person');
}

export function addRuns(program: Command): void {
  driving(reporting(program, 'run', 'run a routine and show its progress'))
    .addArgument(new Argument('[routine]', "a routine's name, or a file"))
    .option('--routine <routine>', 'the same as the argument')
    .option('-p, --prompt [prompt]', 'ask one agent instead, and print its answer; piped text is added')
    .option('--agent <name>', 'the agent for -p; by default general-purpose')
    .option('--allowed-tools <tools...>', 'the only tools for -p, used without asking: Read "Bash(npm test:*)"')
    .option('--input <name=value>', 'an input, read by its schema; may be repeated', collect)
    .option('--inputs <file>', 'a JSON file of inputs; - is standard input')
    .addOption(new Option('--detach', 'leave the run to a server, and print its id').conflicts(['local', 'wait']))
    .addOption(environmentOption("whose secrets, config and constraints to use, in place of the routine's own"))
    .addOption(
      new Option('--draft', "a protected routine's latest version, and not the published one").conflicts('local'),
    )
    .addOption(new Option('--dry-run', 'show what the run would do, and do none of it').conflicts(['detach', 'wait']))
    .option('--no-cache', 'call every agent, even where "cache" has its output')
    .option('--local', "in memory, with no database, in this shell's environment")
    .showHelpAfterError('A routine takes its inputs as --input NAME=VALUE. "routinely run --help" lists the options.')
    .action(handledBy(async () => (await import('../commands/run')).run));

  driving(reporting(program, 'resume <run>', 'go on with a run that failed, was cancelled or was cut off'))
    .option('--from <step>', 'run this step again, and all that depend on it; may be repeated', collect)
    .action(handledBy(async () => (await import('../commands/resume')).resume));

  showingProgress(
    reporting(program, 'cancel <run>', 'stop a run; a second cancel also stops its "always" steps'),
  ).action(handledBy(async () => (await import('../commands/cancel')).cancel));

  reporting(program, 'replay <routine>', "show what a routine's draft, or a file, would have done to its last runs")
    .option('--last <count>', 'how many runs', integerUpTo(MAX_REPLAYED_RUNS, 1), DEFAULT_REPLAYED_RUNS)
    .action(handledBy(async () => (await import('../commands/replay')).replay));

  const runs = program.command('runs').description('look at past and present runs');
  searching(reporting(runs, 'list', 'list runs, newest first'))
    .addOption(new Option('--status <status>', 'only runs with this status').choices(RUN_STATUSES))
    .option('--routine <name>', 'only runs of this routine')
    .addOption(new Option('--trigger <trigger>', 'only runs that started this way').choices(RUN_TRIGGERS))
    .option('--routine-version <number>', 'only runs of this version', serialNumber)
    .addOption(new Option('--environment <name>', 'only runs in this environment').choices(ENVIRONMENTS))
    .option('--error-type <type>', 'only runs that ended with this error')
    .option('--parent <run>', 'only the children of this run')
    .option('--children', 'child runs too')
    .addOption(limitOption())
    .action(handledBy(async () => (await import('../commands/runs')).listRuns));
  reporting(runs, 'show <run>', "show a run's steps, heals and outputs").action(
    handledBy(async () => (await import('../commands/runs')).showRun),
  );
  reporting(
    runs,
    'compare <run> [other]',
    'show where two runs differ; with one, against the last good run before it',
  ).action(handledBy(async () => (await import('../commands/compare')).compareRuns));
  reporting(runs, 'to-test <run>', "add a test that repeats a run to its routine's test file")
    .option('--name <name>', "the test's name")
    .option('--print', 'print the test, and change no file')
    .action(handledBy(async () => (await import('../commands/replay')).runToTest));
  reporting(runs, 'comment <run> <text>', 'comment on a run').action(
    handledBy(async () => (await import('../commands/comments')).commentOnRun),
  );
  reporting(runs, 'comments <run>', "list a run's comments").action(
    handledBy(async () => (await import('../commands/comments')).listComments),
  );

  reporting(program, 'logs [run]', "print a run's log; with no run, that of the newest")
    .option('--routine <name>', 'the newest run of this routine')
    .option('--step <step>', 'only this step')
    .option('-f, --follow', 'stay until the run ends or is parked')
    .option('--debug', "add each attempt's inputs, output and diagnosis")
    .action(handledBy(async () => (await import('../commands/logs')).logs));

  const artifacts = program.command('artifacts').description('see and get what runs have stored');
  reporting(artifacts, 'list <run>', "list a run's artifacts and uploads").action(
    handledBy(async () => (await import('../commands/artifacts')).listArtifacts),
  );
  artifacts
    .command('get <run> <name>')
    .description('print an artifact, or save it')
    .option('-o, --output <path>', 'the file or folder to save it in')
    .action(handledBy(async () => (await import('../commands/artifacts')).getArtifact));
}
