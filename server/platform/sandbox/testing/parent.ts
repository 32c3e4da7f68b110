import { findSandbox } from '..';

// A process for a test to kill: it runs a script in the sandbox, under a policy, and passes on what it prints.
const [script, policy] = process.argv.slice(2);
await (await findSandbox()).run(
  {
    command: { script },
    cwd: '.',
    signal: new AbortController().signal,
    onOutput: (_, text) => void process.stdout.write(text),
  },
  JSON.parse(policy),
);
