import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git';

// A worktree shares refs and objects with the project. A run that must not change those gets a repository of its own,
// which only reads the project's objects.

const HANDED_OVER = 'refs/routinely/handed-over';

/** In the empty folder `root`, where `own` works, with the project's refs and settings, and HEAD detached at `head`. */
export async function makeOwnRepository(own: Git, root: string, project: Git, head: string): Promise<void> {
  const gitDir = await project.run(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  await own.run(['clone', '--quiet', '--mirror', '--shared', '--origin=origin', '--', gitDir, '.git']);
  // Git ignores --shared for a shallow repository, and no ref leads to a commit that was just fetched.
  await writeFile(join(root, '.git/objects/info/alternates'), `${gitDir}/objects\n`);
  await mkdir(join(root, '.git/info'), { recursive: true });
  // Linked and not copied, so that they are read inside the sandbox, wherever they lead.
  for (const rules of ['info/exclude', 'info/attributes']) {
    await rm(join(root, '.git', rules), { force: true });
    await symlink(join(gitDir, rules), join(root, '.git', rules));
  }
  await own.run(['config', 'core.bare', 'false']);
  await own.run(['config', '--remove-section', 'remote.origin']);
  await own.run(['config', 'include.path', join(gitDir, 'config')]);
  await own.run(['update-ref', '--no-deref', 'HEAD', head]);
}

/** The tips of the branches whose commits would be lost: they are not under HEAD, in the project or on a remote. */
export async function sideBranches(own: Git): Promise<string[]> {
  const commits = await own.run(['rev-list', '--branches', '--not', 'HEAD', '--remotes', '--alternate-refs', '--']);
  if (!commits) return [];
  const tips = new Set((await own.run(['rev-parse', '--branches'])).split('\n'));
  return commits.split('\n').filter((commit) => tips.has(commit));
}

/** By a bundle, so that the project's Git reads none of the run's settings, and hashes each object itself. */
export async function handOver(own: Git, root: string, project: Git, commit: string, base: string): Promise<void> {
  const bundle = join(root, '.git/work.bundle');
  await own.run(['update-ref', HANDED_OVER, commit]);
  await own.run(['bundle', 'create', '--quiet', bundle, HANDED_OVER, `^${base}`]);
  await project.run(['bundle', 'unbundle', bundle]);
}
