import { faultOfRef } from '@/lib/routine/isolation';
import { type Git, WorkspaceError } from './git';

/** An empty refmap keeps even the remote-tracking branches as they are. */
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];

/**
 * The commit that `ref` names. `origin/main` is always fetched, as its copy may be old; any other ref only when the
 * repository does not have it. Each run fetches to a ref of its own, so that no two wait for one lock.
 */
export async function resolveRef(git: Git, ref: string, runId: string): Promise<string> {
  const fault = faultOfRef(ref);
  if (fault) throw new WorkspaceError('git.unknown_revision', fault);
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean);
  const named = remotes.find((name) => ref.startsWith(`${name}/`));
  const local = named ? undefined : await commitOf(git, ref);
  if (local) return local;

  const remote = named ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (!remote) {
    const message = `The repository has no branch, tag or commit "${ref}", and no remote to fetch it from.`;
    throw new WorkspaceError('git.unknown_revision', message);
  }
  const own = `refs/routinely/fetched/${runId}`;
  await git.run([...FETCH, '--', remote, `+${named ? ref.slice(named.length + 1) : ref}:${own}`]).catch((error) => {
    if (!(error instanceof WorkspaceError) || !/couldn't find remote ref|not our ref/.test(error.message)) throw error;
    const message = `Neither the repository nor its remote "${remote}" has a branch, tag or commit "${ref}".`;
    throw new WorkspaceError('git.remote_ref_missing', message);
  });
  const commit = await commitOf(git, own);
  await git.run(['update-ref', '-d', own]);
  if (!commit) throw new WorkspaceError('git.unknown_revision', `"${ref}" does not name a commit.`);
  return commit;
}

export function commitOf(git: Git, ref: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`]);
}
