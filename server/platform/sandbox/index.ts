import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { messageOf } from '../errors';
import type { ProcessRequest } from '../spawn';
import { bubblewrap, type Sandbox } from './bubblewrap';

export type { Sandbox };

/** `fault` says why there is none, and what to do about it. */
export type SandboxProbe = { sandbox: Sandbox; fault?: undefined } | { sandbox?: undefined; fault: string };

const PROBE_MS = 30_000;
const probed = new Map<boolean, Promise<SandboxProbe>>();

export async function findSandbox(): Promise<Sandbox | undefined> {
  return (await probeSandbox()).sandbox;
}

/** For a model's commands, where nothing requires the sandbox. */
export async function probeSandbox(): Promise<SandboxProbe> {
  if (process.env.ROUTINELY_SANDBOX === 'off') return { fault: 'ROUTINELY_SANDBOX is "off".' };
  return probeInstalled({ isExact: false });
}

/** Installed is not enough: containers and AppArmor often forbid the namespaces. So one command is tried. */
export async function probeInstalled({ isExact = true } = {}): Promise<SandboxProbe> {
  if (process.platform !== 'linux') return { fault: 'The sandbox needs Linux.' };
  const probing = probed.get(isExact) ?? probe(isExact);
  probed.set(isExact, probing);
  const result = await probing;
  // Installing it then needs no restart.
  if (result.fault) probed.delete(isExact);
  return result;
}

async function probe(isExact: boolean): Promise<SandboxProbe> {
  const program = findBubblewrap();
  if (!program)
    return {
      fault: 'bubblewrap is not installed. Install the package "bubblewrap", as with "apt install bubblewrap".',
    };
  const sandbox = bubblewrap(program);
  let printed = '';
  const request: ProcessRequest = {
    command: { script: 'test ! -w /usr && test -w /tmp && test "$$" -le 3' },
    cwd: '/',
    signal: AbortSignal.timeout(PROBE_MS),
    onOutput(_, text) {
      printed += text;
    },
  };
  try {
    const { exitCode } = await sandbox.run(request, {
      writable: [],
      readOnly: [],
      hidden: ['/etc'],
      unhidden: ['/etc/passwd'],
      network: false,
      isExact,
    });
    if (exitCode === 0) return { sandbox };
  } catch (error) {
    printed = messageOf(error);
  }
  if (printed.includes('Unknown option')) return { fault: 'bubblewrap is too old. Install version 0.10 or later.' };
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
