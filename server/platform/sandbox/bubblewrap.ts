import { messageOf } from '../errors';
import { type ProcessExit, type ProcessRequest, runProcess, SpawnError } from '../spawn';
import { watchLinks } from './links';
import { type Mount, mountsFor } from './mounts';
import { Placeholders } from './placeholders';
import type { SandboxPolicy } from './policy';

export interface Sandbox {
  /** `runProcess`, confined. `restored` lists the protected links that the command changed and that were put back. */
  run(request: ProcessRequest, policy: SandboxPolicy): Promise<ProcessExit & { restored: string[] }>;
}

// Root keeps its capabilities unless they are dropped, and could then unmount what hides a file.
// The spawner's session has no terminal, so there is no need for --new-session.
const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'];
const SYSTEM = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];

export function bubblewrap(program: string): Sandbox {
  return {
    async run(request, policy) {
      const placeholders = new Placeholders();
      try {
        const { mounting, links, cwd } = prepare(request.cwd, policy, placeholders);
        const network = policy.network ? ['--share-net'] : [];
        const through = [program, ...ISOLATION, ...network, ...SYSTEM, ...mounting, '--chdir', cwd, '--'];
        const restoreLinks = watchLinks(links);
        const restored: string[] = [];
        const exit = await runProcess({ ...request, through, env: { ...request.env, TMPDIR: '/tmp' } }).finally(() =>
          restored.push(...restoreLinks()),
        );
        return { ...exit, restored };
      } finally {
        placeholders.release();
      }
    },
  };
}

function prepare(cwd: string, policy: SandboxPolicy, placeholders: Placeholders) {
  try {
    const { mounts, ...rest } = mountsFor(policy, cwd, placeholders);
    return { mounting: argumentsOf(mounts, placeholders), ...rest };
  } catch (error) {
    throw new SpawnError('system', `The sandbox cannot be set up: ${messageOf(error)}.`);
  }
}

function argumentsOf(mounts: Mount[], placeholders: Placeholders): string[] {
  const mounting = mounts.flatMap(({ path, kind }) => {
    if (kind === 'writable') return ['--bind', path, path];
    if (kind === 'read-only') return ['--ro-bind', path, path];
    return kind === 'blank' ? ['--ro-bind', placeholders.blankFile(), path] : ['--tmpfs', path];
  });
  // Last, because the mounts inside an empty folder need their mount points made.
  const sealing = mounts.filter(({ kind }) => kind === 'empty').flatMap(({ path }) => ['--remount-ro', path]);
  return [...mounting, ...sealing];
}
