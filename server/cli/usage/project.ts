import { type Command, Option } from 'commander';
import { collect, handledBy, reporting } from './options';

export function addProject(program: Command): void {
  reporting(program, 'init [dir]', 'make a project with example routines; overwrites nothing')
    .option(
      '--template <name>',
      'add this entry of the library instead; repeat it, or use commas, for several',
      collect,
    )
    .addOption(new Option('--list-templates', "list the library's entries").conflicts('template'))
    .action(handledBy(async () => (await import('../commands/init')).init));

  reporting(program, 'lint [paths...]', "check files, or routines by name; with no path, all of the project's")
    .option('--fix', 'apply the suggested fixes')
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'github', 'sarif'])
        .conflicts('json'),
    )
    .action(handledBy(async () => (await import('../commands/lint')).lint));

  reporting(
    program,
    'test [name]',
    'run the tests of all routines and agents, of one, or those with that in their name',
  )
    .option('--routine <name>', 'only the tests of this routine')
    .option('--junit <file>', 'also write the results there, as JUnit XML')
    .action(handledBy(async () => (await import('../commands/test')).test));

  reporting(program, 'classify [file]', 'name and explain an error, from a file or standard input')
    .option('--jsonl', 'read one {"text": …} a line, and print one result a line')
    .action(handledBy(async () => (await import('../commands/classify')).classify));

  reporting(program, 'list-agents', 'list the agents that routines can call').action(
    handledBy(async () => (await import('../commands/list-agents')).listAgents),
  );

  reporting(program, 'describe-agent <name>', "show an agent's contract").action(
    handledBy(async () => (await import('../commands/describe-agent')).describeAgent),
  );

  reporting(program, 'trust', "show the project's hooks and MCP servers, and ask whether they may run")
    .option('-y, --yes', 'trust them without being asked')
    .addOption(new Option('--revoke', 'take back all trust in this project').conflicts('yes'))
    .action(handledBy(async () => (await import('../commands/trust')).trust));

  reporting(program, 'doctor', 'check the database, the sandbox, the model provider and the project')
    .option('--connect', "also send each of the default provider's models a short request")
    .option('--env-file <file>', 'the model key, as NAME=value lines')
    .action(handledBy(async () => (await import('../commands/doctor')).doctor));
}
