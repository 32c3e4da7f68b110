import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { messageOf } from '../errors';
import type { ProcessRequest } from '../spawn';
import { bubblewrap, type Sandbox } from './bubblewrap';

export type { Sandbox };

/** `fault` says why there is none, and what to do about it. */
export type SandboxProbe = { sandbox: Sandbox; fault?: undefined } | { sandbox?: undefined; fault: string };

const PROBE_MS = 30_000;
let probed: Promise<SandboxProbe> | undefined;

export async function findSandbox(): Promise<Sandbox | undefined> {
  return (await probeSandbox()).sandbox;
}

/** Installed is not enough: containers and AppArmor often forbid the namespaces. So one command is tried, once. */
export async function probeSandbox(): Promise<SandboxProbe> {
  if (process.env.ROUTINELY_SANDBOX === 'off') return { fault: 'ROUTINELY_SANDBOX is "off".' };
  if (process.platform !== 'linux') return { fault: 'The sandbox needs Linux.' };
  probed ??= probe();
  return probed;
}

async function probe(): Promise<SandboxProbe> {
  const program = findBubblewrap();
  if (!program) return { fault: 'bubblewrap is not installed. Install the package "bubblewrap".' };
  const sandbox = bubblewrap(program);
  let printed = '';
  const request: ProcessRequest = {
    command: { script: 'test ! -w /usr && test -w /tmp && test "$$" -le 2' },
    cwd: '/',
    signal: AbortSignal.timeout(PROBE_MS),
    onOutput(_, text) {
      printed += text;
    },
  };
  try {
    const { exitCode } = await sandbox.run(request, { writable: [], readOnly: [], hidden: [], network: false });
    if (exitCode === 0) return { sandbox };
  } catch (error) {
    printed = messageOf(error);
  }
  const cause = printed.trim() || 'a command was not confined';
  return { fault: `bubblewrap does not work here (${cause}). Let this user create user namespaces.` };
}

/** `npx` puts the project's own programs first on PATH, and a command in the sandbox can write those. */
function findBubblewrap(): string | undefined {
  const found = ['/usr/bin', ...(process.env.PATH ?? '').split(delimiter)]
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'))
    .map((folder) => join(folder, 'bwrap'))
    .find((path) => existsSync(path));
  return found && realpathSync(found);
}
