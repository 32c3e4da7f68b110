#!/bin/sh
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { WAYS } from '@/lib/audit/entry';
import { DEFAULT_ENVIRONMENT, ENVIRONMENTS } from '@/lib/environments';
import { EVENTS as NOTICE_EVENTS, NOTICE_STATUSES, SECURITIES } from '@/lib/notifications/channel';
import { MAX_APPROVALS } from '@/lib/publishing/publishing';
import { DEFAULT_REPLAYED_RUNS, MAX_REPLAYED_RUNS } from '@/lib/replay/replay';
import { REVIEW_KINDS } from '@/lib/review/review';
import { ROLES } from '@/lib/roles';
import { RUN_TRIGGERS } from '@/lib/run/filter';
import { RUN_STATUSES } from '@/lib/run/status';
import { SANDBOX_MODES } from '@/lib/sandbox';
// The build adds a line that has the shell start `node --`. Without the `--`, Node reads a command's --env-file itself.
import { OUTCOMES } from '@/lib/triggers/delivery';
import { UserError } from '@/server/platform/errors';
import { VERSION } from '@/server/platform/package';
import { EXIT, exit, printFailureJson, reportFailure } from './exit';
import { LOG_LEVELS } from './log-level';

const DEFAULT_PORT = 7420;
/** Under the ten seconds after which Docker and most supervisors kill a process. */
const SERVER_DRAIN_SECONDS = 8;
/** A step's default time-out. */
const WORKER_DRAIN_SECONDS = 1_800;

const program = new Command('routinely')
  .description('Runs routines durably, heals their failures, and shows them in the browser.')
  .version(VERSION)
  .option('--project <dir>', 'the project folder', '.')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

// biome-ignore lint/suspicious/noExplicitAny: commander gives each command the arguments that it declared
type Handler = (...args: any[]) => Promise<number>;

/** Each command's code is loaded only when it runs, which keeps `lint` and `--help` quick. */
function handledBy(load: () => Promise<Handler>): (this: Command) => Promise<void> {
  return async function (this: Command) {
    const options = this.optsWithGlobals();
    const handler = await load();
    await exit(await handler(...this.processedArgs, options).catch((error) => reportFailure(error, options.json)));
  };
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function integerUpTo(max: number, min: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

function reporting(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option('--json', 'print one JSON document');
}

function environmentOption(description: string): Option {
  return new Option('--environment <name>', description).choices(ENVIRONMENTS);
}

function showingProgress(command: Command): Command {
  return command
    .addOption(new Option('--log-level <level>', 'how much to show').choices(LOG_LEVELS).default('info'))
    .option('--debug', 'the same as --log-level debug');
}

function searching(command: Command): Command {
  return command
    .option('--person <name>', 'only those of this person, or of token:NAME')
    .option('--from <date>', 'from this local day on, such as 2030-01-31')
    .option('--to <date>', 'up to and with this day')
    .option('--text <text>', 'only those that hold this text');
}

function driving(command: Command): Command {
  return showingProgress(command)
    .option('--env-file <file>', 'secrets and the model key, as NAME=value lines')
    .option('--wait', 'stay while the run waits for a timer or a person');
}

function workerName(text: string): string {
  if (/^[\w.@:-]{1,100}$/.test(text)) return text;
  throw new InvalidArgumentError('It is up to 100 letters, digits, and "_", ".", "@", ":" or "-".');
}

function working(name: string, description: string, drainSeconds: number): Command {
  return program
    .command(name)
    .description(description)
    .option('--concurrency <count>', 'how many runs to drive at once; by default 200', integerUpTo(10_000, 1))
    .option('--labels <labels>', 'what this machine has, for "runs_on", with commas between')
    .option('--name <name>', 'how pages show it; by default its host and process id', workerName)
    .option('--drain <seconds>', 'how long steps may take to finish at a stop', integerUpTo(604_800, 0), drainSeconds)
    .addOption(new Option('--log-format <format>', 'how to log').choices(['text', 'json']).env('ROUTINELY_LOG_FORMAT'));
}

working('serve', 'serve the pages and the API, and drive runs', SERVER_DRAIN_SECONDS)
  .option('--port <port>', 'the port; 0 picks a free one', integerUpTo(65_535, 0), DEFAULT_PORT)
  .option('--host <host>', 'the address to listen on', '127.0.0.1')
  .addOption(new Option('--no-worker', 'leave all runs to "routinely worker"').conflicts(['concurrency', 'labels']))
  .action(handledBy(async () => (await import('./serve')).serve));

working('worker', 'drive runs from a Postgres server, beside servers and other workers', WORKER_DRAIN_SECONDS).action(
  handledBy(async () => (await import('./worker')).worker),
);

const workers = program.command('workers').description('see the servers and workers');
reporting(workers, 'list', 'list them, with their labels and load').action(
  handledBy(async () => (await import('./workers')).listWorkers),
);

reporting(program, 'init [dir]', 'make a project with example routines; overwrites nothing')
  .option('--template <name>', 'add this entry of the library instead; repeat it, or use commas, for several', collect)
  .addOption(new Option('--list-templates', "list the library's entries").conflicts('template'))
  .action(handledBy(async () => (await import('./init')).init));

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
  .action(handledBy(async () => (await import('./run')).run));

driving(reporting(program, 'resume <run>', 'go on with a run that failed, was cancelled or was cut off'))
  .option('--from <step>', 'run this step again, and all that depend on it; may be repeated', collect)
  .action(handledBy(async () => (await import('./resume')).resume));

showingProgress(reporting(program, 'cancel <run>', 'stop a run; a second cancel also stops its "always" steps')).action(
  handledBy(async () => (await import('./cancel')).cancel),
);

reporting(program, 'replay <routine>', "show what a routine's draft, or a file, would have done to its last runs")
  .option('--last <count>', 'how many runs', integerUpTo(MAX_REPLAYED_RUNS, 1), DEFAULT_REPLAYED_RUNS)
  .action(handledBy(async () => (await import('./replay')).replay));

const runs = program.command('runs').description('look at past and present runs');
searching(reporting(runs, 'list', 'list runs, newest first'))
  .addOption(new Option('--status <status>', 'only runs with this status').choices(RUN_STATUSES))
  .option('--routine <name>', 'only runs of this routine')
  .addOption(new Option('--trigger <trigger>', 'only runs that started this way').choices(RUN_TRIGGERS))
  .option('--routine-version <number>', 'only runs of this version', integerUpTo(2 ** 31 - 1, 1))
  .addOption(new Option('--environment <name>', 'only runs in this environment').choices(ENVIRONMENTS))
  .option('--error-type <type>', 'only runs that ended with this error')
  .option('--parent <run>', 'only the children of this run')
  .option('--children', 'child runs too')
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 50)
  .action(handledBy(async () => (await import('./runs')).listRuns));
reporting(runs, 'show <run>', "show a run's steps, heals and outputs").action(
  handledBy(async () => (await import('./runs')).showRun),
);
reporting(
  runs,
  'compare <run> [other]',
  'show where two runs differ; with one, against the last good run before it',
).action(handledBy(async () => (await import('./compare')).compareRuns));
reporting(runs, 'to-test <run>', "add a test that repeats a run to its routine's test file")
  .option('--name <name>', "the test's name")
  .option('--print', 'print the test, and change no file')
  .action(handledBy(async () => (await import('./replay')).runToTest));
reporting(runs, 'comment <run> <text>', 'comment on a run').action(
  handledBy(async () => (await import('./comments')).commentOnRun),
);
reporting(runs, 'comments <run>', "list a run's comments").action(
  handledBy(async () => (await import('./comments')).listComments),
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
  .action(handledBy(async () => (await import('./audit')).audit));

const artifacts = program.command('artifacts').description('see and get what runs have stored');
reporting(artifacts, 'list <run>', "list a run's artifacts and uploads").action(
  handledBy(async () => (await import('./artifacts')).listArtifacts),
);
artifacts
  .command('get <run> <name>')
  .description('print an artifact, or save it')
  .option('-o, --output <path>', 'the file or folder to save it in')
  .action(handledBy(async () => (await import('./artifacts')).getArtifact));

const schedules = program.command('schedules').description('see when routines run by themselves, and pause them');
reporting(schedules, 'list', 'list the schedules, with their next times').action(
  handledBy(async () => (await import('./schedules')).listSchedules),
);
reporting(schedules, 'pause <routine>', 'skip its ticks until it is resumed').action(
  handledBy(async () => (await import('./schedules')).pauseSchedule),
);
reporting(schedules, 'resume <routine>', 'go on from its next tick').action(
  handledBy(async () => (await import('./schedules')).resumeSchedule),
);
reporting(schedules, 'ticks <routine>', 'list its ticks and what came of each, newest first')
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 50)
  .action(handledBy(async () => (await import('./schedules')).listTicks));

const events = program.command('events').description('read and write the event stream, and see what triggers did');
reporting(events, 'list', 'list events, newest first')
  .option('--name <name>', 'only events of this name')
  .option('--run <run>', 'only those that this run emitted')
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 50)
  .action(handledBy(async () => (await import('./events')).listEvents));
reporting(events, 'emit <name>', 'store an event, and print its id')
  .addOption(new Option('--payload <json>', 'what comes with it').conflicts('payloadFile'))
  .option('--payload-file <file>', 'a JSON file of the payload; - is standard input')
  .option('--agent-role <role>', 'who it is from')
  .option('--stage <stage>', 'where the work stands')
  .option('--idempotency-key <key>', 'stores one event, however often it is sent')
  .action(handledBy(async () => (await import('./events')).emitEvent));
reporting(events, 'deliveries', 'list what triggers made of webhooks, events and the ends of runs')
  .option('--routine <name>', "only this routine's")
  .addOption(new Option('--outcome <outcome>', 'only those with this outcome').choices(OUTCOMES))
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 50)
  .action(handledBy(async () => (await import('./events')).listDeliveries));

const reviews = program.command('reviews').description('see what waits for a person, and decide');
reporting(reviews, 'list', 'list the open reviews, newest first')
  .option('--closed', 'the closed ones instead')
  .addOption(new Option('--mine', 'only those that wait for you').conflicts('closed'))
  .addOption(new Option('--kind <kind>', 'only reviews of this kind').choices(REVIEW_KINDS))
  .option('--routine <name>', 'only reviews of this routine')
  .option('--run <run>', 'only reviews of this run')
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 200)
  .action(handledBy(async () => (await import('./reviews')).listReviews));
reporting(reviews, 'show <review>', "show a review's report and the decisions that it allows").action(
  handledBy(async () => (await import('./reviews')).showReview),
);
reporting(reviews, 'assign <review> [person]', 'give a review to a person; with no person, to nobody').action(
  handledBy(async () => (await import('./share-review')).assign),
);
reporting(reviews, 'claim <review>', 'take a review that nobody has').action(
  handledBy(async () => (await import('./share-review')).claim),
);
reporting(reviews, 'comment <review> <text>', 'comment on a review').action(
  handledBy(async () => (await import('./share-review')).comment),
);

function deciding(name: 'approve' | 'reject' | 'retry' | 'supply' | 'skip', description: string): Command {
  return showingProgress(reporting(reviews, `${name} <review>`, description))
    .option('--comment <text>', 'kept with the decision')
    .option('--hash <hash>', 'refuse unless the review is still as "reviews show" printed it with this hash')
    .option('--wait', 'stay while the run waits for a timer or a person')
    .action(handledBy(async () => (await import('./decide'))[name]));
}

deciding(
  'approve',
  'approve a step, a tool call or a publish request, raise a budget, accept a patch or a suggestion, or retry',
)
  .option('--input <name=value>', 'a value of the form, or max_cost=USD; may be repeated', collect)
  .option('--inputs <file>', "a JSON file of the form's values; - is standard input")
  .option('--again', 'repeat the step although it may have taken effect');
deciding('reject', 'refuse an approval, a tool call, a budget, a patch or a suggestion, or let a failure stand');
deciding('retry', 'run the step, or its call that was cut off, again')
  .option('--input <name=value>', 'replaces one input of the step; may be repeated', collect)
  .option('--inputs <file>', 'a JSON file of inputs to replace, where null removes one; - is standard input')
  .option('--env-file <file>', 'fresh secrets and the model key, as NAME=value lines');
deciding('supply', "give the step's output, so that it counts as succeeded")
  .addOption(new Option('--output <json>', 'the output').conflicts('outputFile'))
  .option('--output-file <file>', 'a JSON file of the output; - is standard input');
deciding('skip', 'skip the step and those that depend on nothing else, or its call that was cut off');

const notifications = program
  .command('notifications')
  .description('send word of reviews and failures, by webhook or e-mail');
const notifying = (name: keyof typeof import('./notifications')) =>
  handledBy(async () => (await import('./notifications'))[name]);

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
  .option('--limit <count>', 'how many', integerUpTo(1_000, 1), 50)
  .action(notifying('deliveries'));
reporting(notifications, 'resend <delivery>', 'send a failed one again').action(notifying('resend'));
reporting(notifications, 'mine', 'show or set whether you get e-mail about the reviews that wait for you')
  .addArgument(new Argument('[state]', 'turns it on or off').choices(['on', 'off']))
  .action(notifying('mine'));

reporting(program, 'logs [run]', "print a run's log; with no run, that of the newest")
  .option('--routine <name>', 'the newest run of this routine')
  .option('--step <step>', 'only this step')
  .option('-f, --follow', 'stay until the run ends or is parked')
  .option('--debug', "add each attempt's inputs, output and diagnosis")
  .action(handledBy(async () => (await import('./logs')).logs));

reporting(program, 'lint [paths...]', "check files; with no path, all of the project's")
  .option('--fix', 'apply the suggested fixes')
  .addOption(
    new Option('--format <format>', 'how to print the findings')
      .choices(['text', 'json', 'github', 'sarif'])
      .conflicts('json'),
  )
  .action(handledBy(async () => (await import('./lint')).lint));

reporting(program, 'test [name]', 'run the tests of all routines and agents, of one, or those with that in their name')
  .option('--routine <name>', 'only the tests of this routine')
  .option('--junit <file>', 'also write the results there, as JUnit XML')
  .action(handledBy(async () => (await import('./test')).test));

reporting(program, 'classify [file]', 'name and explain an error, from a file or standard input')
  .option('--jsonl', 'read one {"text": …} a line, and print one result a line')
  .action(handledBy(async () => (await import('./classify')).classify));

reporting(program, 'list-agents', 'list the agents that routines can call').action(
  handledBy(async () => (await import('./list-agents')).listAgents),
);

reporting(program, 'describe-agent <name>', "show an agent's contract").action(
  handledBy(async () => (await import('./describe-agent')).describeAgent),
);

reporting(program, 'trust', "show the project's hooks and MCP servers, and ask whether they may run")
  .option('-y, --yes', 'trust them without being asked')
  .addOption(new Option('--revoke', 'take back all trust in this project').conflicts('yes'))
  .action(handledBy(async () => (await import('./trust')).trust));

reporting(program, 'sandbox', 'show or set whether the commands of routines run in the sandbox')
  .addArgument(new Argument('[mode]', '"auto" is on once there has been an author').choices(SANDBOX_MODES))
  .option('--read [folders...]', 'the further folders that steps may read')
  .option('--write [folders...]', 'the further folders that steps may write')
  .action(handledBy(async () => (await import('./sandbox')).sandbox));

reporting(program, 'prune', 'delete the runs and logs that are older than the "retention" of routinely.yaml')
  .option('--dry-run', 'only count what would go')
  .addOption(
    new Option('--confirm', 'first confirm that retention, so that servers prune by it too').conflicts('dryRun'),
  )
  .action(handledBy(async () => (await import('./prune')).prune));

reporting(program, 'doctor', 'check the database, the sandbox, the model provider and the project')
  .option('--connect', "also send each of the default provider's models a short request")
  .option('--env-file <file>', 'the model key, as NAME=value lines')
  .action(handledBy(async () => (await import('./doctor')).doctor));

reporting(program, 'push', "send the project's definitions to the server at ROUTINELY_URL, all or nothing")
  .option('--dry-run', 'say what it would do, and change nothing')
  .option('--prune', 'remove the definitions that only the server has')
  .option('--request', "ask for approvals, even with an admin's token")
  .action(handledBy(async () => (await import('./push')).push));

reporting(program, 'protect <routine>', 'let a routine change only with approvals')
  .option('--approvals <count>', 'how many people must approve; 2 at first', integerUpTo(MAX_APPROVALS, 1))
  .action(handledBy(async () => (await import('./publish')).protect));
reporting(program, 'unprotect <routine>', 'let it run as its file is again').action(
  handledBy(async () => (await import('./publish')).unprotect),
);

const publish = program.command('publish').description('ask for changes to protected routines, and roll them back');
reporting(publish, 'list', 'list the protected routines, and what waits to be published').action(
  handledBy(async () => (await import('./publish')).listProtected),
);
reporting(publish, 'diff <routine>', 'show what publishing would change')
  .option('--number <version>', 'this version, and not the latest', integerUpTo(2 ** 31 - 1, 1))
  .action(handledBy(async () => (await import('./publish')).showDiff));
reporting(publish, 'request <routine>', 'ask others to approve its latest version')
  .option('--number <version>', 'this version, and not the latest', integerUpTo(2 ** 31 - 1, 1))
  .option('--note <text>', 'a word to the approvers')
  .action(handledBy(async () => (await import('./publish')).request));
reporting(publish, 'show <request>', "show a request's changes, findings and approvals").action(
  handledBy(async () => (await import('./publish')).showRequest),
);
reporting(publish, 'withdraw <request>', 'take your request back').action(
  handledBy(async () => (await import('./publish')).withdraw),
);
reporting(publish, 'history <routine>', 'list its publications, newest first').action(
  handledBy(async () => (await import('./publish')).listPublications),
);
reporting(publish, 'rollback <routine>', 'make the publication before the live one live again')
  .option('--to <publication>', 'this one instead', integerUpTo(2 ** 31 - 1, 1))
  .action(handledBy(async () => (await import('./publish')).rollBack));

const secret = program.command('secret').description('store the values of {{ secrets.NAME }}, encrypted');
reporting(secret, 'set <name>', 'store a secret; its value is standard input')
  .addOption(environmentOption('the environment that gets it').default(DEFAULT_ENVIRONMENT))
  .action(handledBy(async () => (await import('./secret')).setSecret));
reporting(secret, 'list', 'list the names of the secrets, what uses them, and those that are lacking')
  .addOption(environmentOption("only this environment's"))
  .action(handledBy(async () => (await import('./secret')).listSecrets));
reporting(secret, 'remove <name>', 'remove a secret')
  .addOption(environmentOption('the environment that has it').default(DEFAULT_ENVIRONMENT))
  .action(handledBy(async () => (await import('./secret')).removeSecret));

reporting(program, 'backup [file]', "save the database and the project's definitions in one file")
  .option('--force', 'replace the file if it exists')
  .action(handledBy(async () => (await import('./backup')).backup));
reporting(program, 'restore <file>', 'load a backup into an empty database')
  .option('--replace', 'give up all that the database holds')
  .option('--moved', 'nothing has run since the backup, so open runs, ticks and notifications go on by themselves')
  .option('--no-files', 'leave the project folder as it is')
  .addOption(new Option('--check', 'only check the file').conflicts(['replace', 'moved']))
  .action(handledBy(async () => (await import('./restore')).restore));

const key = program.command('key').description('replace the key that encrypts secrets');
reporting(key, 'rotate', 'encrypt everything again with a new key').action(
  handledBy(async () => (await import('./key')).rotate),
);
reporting(key, 'reset', 'start over after the key was lost, and list the secrets to set again')
  .option('-y, --yes', 'do it; without this, only show what would be given up')
  .action(handledBy(async () => (await import('./key')).reset));

const token = program.command('token').description('manage the tokens with which scripts call the API');
reporting(token, 'create <name>', 'print a new token')
  .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('operator'))
  .option('--expires <time>', 'how long it lasts, such as 90d; by default until it is revoked')
  .action(handledBy(async () => (await import('./token')).createToken));
reporting(token, 'list', 'list the tokens').action(handledBy(async () => (await import('./token')).listTokens));
reporting(token, 'revoke <name>', 'revoke every token of that service, or one token by its id').action(
  handledBy(async () => (await import('./token')).revokeToken),
);

const aboutPeople = (name: keyof typeof import('./people')) => handledBy(async () => (await import('./people'))[name]);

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
  handledBy(async () => (await import('./sign-in')).signIn),
);

await program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) throw error;
  if (error.exitCode === 0) return exit(EXIT.succeeded);
  // The options were not parsed, and commander has already told stderr why.
  if (process.argv.includes('--json'))
    printFailureJson(new UserError('invalid', error.message.replace(/^error: /, '')));
  return exit(EXIT.invalid);
});
