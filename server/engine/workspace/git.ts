import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessRequest, runProcess, SpawnError } from '@/server/platform/spawn';
import type { Confinable } from '../confinement/confinement';

/** Why a workspace cannot be had. `type` is an error type of the catalog. */
export class WorkspaceError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Git {
  /** What it printed, without the last line break. Throws `WorkspaceError`. */
  run(args: string[], env?: Record<string, string>): Promise<string>;
  /** For a question whose answer may be no, which is undefined. */
  ask(args: string[]): Promise<string | undefined>;
}

/** No hook fires, and no housekeeping starts in the user's repository. */
const SETTINGS = [
  ...['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'core.safecrlf=false', 'core.splitIndex=false'],
  ...['gc.auto=0', 'maintenance.auto=false', 'submodule.recurse=false'],
].flatMap((setting) => ['-c', setting]);
/** How the user's own Git finds its settings and signs in. */
const INHERITED = /^(SSH_AUTH_SOCK|XDG_CONFIG_HOME|GIT_(SSH|SSH_COMMAND|ASKPASS|CONFIG_\w+)|GH_TOKEN|GITHUB_TOKEN)$/;
/** Another process holds a lock, or is half-way through adding or removing a worktree. */
const CONTENTION = /\.lock'|worktrees[/']/;
const RETRY_DELAYS_MS = [50, 100, 200, 400, 800, 1_600];
const MAX_COMPLAINT_LENGTH = 1_000;

/** With `ceiling`, Git looks for no repository in that folder or above it. */
export function gitIn(where: Confinable, cwd: string, signal: AbortSignal, ceiling = ''): Git {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));

  /** A step can make Git run a program of its choice, so in the sandbox Git has none of the server's credentials. */
  async function start(request: ProcessRequest) {
    const confinement = await where.confinement();
    if (confinement) return confinement.run(request);
    return runProcess({
      ...request,
      env: { ...(Object.fromEntries(inherited) as Record<string, string>), ...request.env },
    });
  }

  async function once(args: string[], env?: Record<string, string>) {
    const printed = { stdout: '', stderr: '' };
    const { exitCode } = await start({
      command: { argv: ['git', ...SETTINGS, ...args] },
      cwd,
      env: { GIT_CEILING_DIRECTORIES: ceiling, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...env },
      signal,
      onOutput(stream, text) {
        printed[stream] += text;
      },
    }).catch((error) => {
      if (!(error instanceof SpawnError)) throw error;
      throw new WorkspaceError(error.reason === 'no-program' ? 'process.not_found' : 'git.failed', error.message);
    });
    return { isOk: exitCode === 0, answer: printed.stdout.replace(/\n$/, ''), complaint: printed.stderr.trim() };
  }

  return {
    async run(args, env) {
      for (let tries = 0; ; tries++) {
        const { isOk, answer, complaint } = await once(args, env);
        if (isOk) return answer;
        const delay = RETRY_DELAYS_MS[tries];
        if (delay === undefined || !CONTENTION.test(complaint))
          throw new WorkspaceError('git.failed', `git ${args[0]}: ${complaint.slice(-MAX_COMPLAINT_LENGTH)}`);
        await sleep(delay * (1 + Math.random()), undefined, { signal });
      }
    },
    async ask(args) {
      const { isOk, answer } = await once(args);
      return isOk ? answer : undefined;
    },
  };
}
