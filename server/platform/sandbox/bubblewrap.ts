import { closeSync, constants, existsSync, openSync } from 'node:fs';
import { messageOf } from '../errors';
import { assertOpenedAt } from '../open-real';
import { explain, type ProcessExit, type ProcessRequest, refuseInvalidText, runProcess, SpawnError } from '../spawn';
import { watchLinks } from './links';
import { type Mount, mountsFor } from './mounts';
import { Placeholders } from './placeholders';
import type { SandboxPolicy } from './policy';

export interface Sandbox {
  /** `runProcess`, confined. `restored` lists the protected links that the command changed and that were put back. */
  run(request: ProcessRequest, policy: SandboxPolicy): Promise<ProcessExit & { restored: string[] }>;
}

// Root keeps its capabilities unless they are dropped, and could then unmount what hides a file.
// In a session of its own, the command can be asked to end while bubblewrap waits for it.
const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];
const SYSTEM = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
/** Linux's flag to name a file without reading it, which Node does not list. */
const O_PATH = 0o10000000;
const FIRST_FILE = 5;

// All in a sandbox ends with its command, so this gives the `tee` of `exec > >(tee log)` the second that it has outside.
// In the sandbox's own process namespace, signal 0 to -1 asks whether anything else is left.
const LINGER = `trap : TERM; exec 9>&2 2>/dev/null; ( exec "$@" 2>&9 9>&- ); code=$?
for _ in {1..40}; do kill -0 -1 || break; sleep 0.025; done; exit $code`;
const LINGERING = ['bash', '--norc', '-pc', LINGER, 'routinely-sandbox'];

export function bubblewrap(program: string): Sandbox {
  return {
    async run(request, policy) {
      refuseInvalidText(request);
      if (!existsSync(request.cwd)) throw explain(undefined, program, request.cwd);
      const placeholders = new Placeholders();
      const files: number[] = [];
      try {
        const { mounting, links, cwd } = prepare(request.cwd, policy, placeholders, files);
        const network = policy.network ? ['--share-net'] : [];
        const env = { ...(policy.isExact && { HOME: '/tmp' }), TMPDIR: '/tmp', ...request.env };
        // bubblewrap starts outside the sandbox, so it must not itself get a variable such as LD_PRELOAD.
        const setting = Object.entries(env).flatMap((variable) => ['--setenv', ...variable]);
        const options = [...ISOLATION, ...network, ...SYSTEM, ...mounting, ...setting, '--chdir', cwd];
        const through = {
          argv: [program, '--args', '4', '--', ...(policy.isExact && 'script' in request.command ? LINGERING : [])],
          files,
          privately: `${options.join('\0')}\0`,
        };
        const restoreLinks = watchLinks(links);
        const restored: string[] = [];
        const exit = await runWrapped({ ...request, through, env: undefined }).finally(() =>
          restored.push(...restoreLinks()),
        );
        return { ...exit, restored };
      } finally {
        for (const fd of files) closeSync(fd);
        placeholders.release();
      }
    },
  };
}

const NOT_STARTED = /^bwrap: (?:execvp (.*): (No such file|Permission denied)|(Can't chdir))/;

/** bubblewrap tells of a command that it could not start only in words. */
async function runWrapped(request: ProcessRequest): Promise<ProcessExit> {
  let firstWords = '';
  const exit = await runProcess({
    ...request,
    onOutput(stream, text) {
      if (firstWords.length < 1_000) firstWords += text;
      return request.onOutput(stream, text);
    },
  });
  const [isUnstarted, program = '', cause, isFolder] = (exit.exitCode === 1 && NOT_STARTED.exec(firstWords)) || [];
  if (!isUnstarted) return exit;
  if (isFolder) throw new SpawnError('no-folder', `The sandbox does not show ${request.cwd}. Change "cwd".`);
  const code = cause === 'No such file' ? 'ENOENT' : 'EACCES';
  throw explain(Object.assign(new Error(cause), { code }), program, request.cwd);
}

function prepare(cwd: string, policy: SandboxPolicy, placeholders: Placeholders, files: number[]) {
  try {
    const { mounts, ...rest } = mountsFor(policy, cwd, placeholders);
    return { mounting: argumentsOf(mounts, placeholders, policy.isExact ? files : undefined), ...rest };
  } catch (error) {
    throw new SpawnError('system', `The sandbox cannot be set up: ${messageOf(error)}.`);
  }
}

/** With `files`, what is mounted is opened first, so that no other command can put a link in its place meanwhile. */
function argumentsOf(mounts: Mount[], placeholders: Placeholders, files: number[] | undefined): string[] {
  const bind = (option: string, path: string): string[] => {
    if (!files) return [option, path, path];
    const fd = openSync(path, O_PATH | constants.O_NOFOLLOW);
    files.push(fd);
    assertOpenedAt(fd, path);
    return [`${option}-fd`, String(FIRST_FILE + files.length - 1), path];
  };
  const mounting = mounts.flatMap(({ path, kind }) => {
    if (kind === 'writable') return bind('--bind', path);
    if (kind === 'read-only') return bind('--ro-bind', path);
    return kind === 'blank' ? ['--ro-bind', placeholders.blankFile(), path] : ['--tmpfs', path];
  });
  // Last, because the mounts inside an empty folder need their mount points made.
  const sealing = mounts.filter(({ kind }) => kind === 'empty').flatMap(({ path }) => ['--remount-ro', path]);
  return [...mounting, ...sealing];
}
