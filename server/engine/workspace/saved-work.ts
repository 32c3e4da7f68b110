import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY_SECONDS } from '@/lib/duration';
import { MEGABYTE } from '@/lib/limits';
import { SAVED_REFS, SAVED_WORK_DAYS, savedRefOf } from '@/lib/run/workspace';
import { type Git, WorkspaceError } from './git';

// A removed workspace's work is one commit on top of its HEAD, which holds what was not committed.

const MAX_SAVED_BYTES = 100 * MEGABYTE;
/** Secrets stay out of the repository. */
const FILES = ['--', '.', ':(exclude,glob)**/.env*'];
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Routinely'],
    [`GIT_${role}_EMAIL`, 'routinely@localhost'],
  ]),
);

/** Nothing if the tree is still exactly the commit `unless`. `git` works in `root`. `sides` become further parents. */
export async function commitWork(
  git: Git,
  root: string,
  runId: string,
  sides: string[],
  unless?: string,
): Promise<string | undefined> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  const changed = (await git.run([...status, ...FILES])).split('\0').flatMap((line) => line.slice(3) || []);
  const head = await git.run(['rev-parse', 'HEAD']);
  if (changed.length + sides.length === 0 && head === unless) return undefined;

  await assertSavable(root, changed);
  await git.run(['add', '--all', ...FILES]);
  const tree = await git.run(['write-tree']);
  const message = `What run ${runId} left uncommitted`;
  const parents = [...new Set([head, ...sides])].flatMap((parent) => ['-p', parent]);
  return git.run(['commit-tree', '--no-gpg-sign', ...parents, '-m', message, tree], IDENTITY);
}

/** The further parents of what the run saved before. A folder that is made again for a resume has no branch for them. */
export async function savedSides(repository: Git, runId: string): Promise<string[]> {
  const parents = await repository.run(['for-each-ref', '--format=%(parent)', savedRefOf(runId)]);
  return parents.split(' ').slice(1);
}

export async function keepWork(repository: Git, runId: string, commit: string): Promise<void> {
  await repository.run(['update-ref', '--end-of-options', savedRefOf(runId), commit]);
  await forgetOldWork(repository);
}

async function assertSavable(root: string, paths: string[]): Promise<void> {
  let bytes = 0;
  for (const path of paths) {
    const stats = await lstat(join(root, path)).catch(() => undefined);
    // Git would record only which commit it is at.
    const isRepository = stats?.isDirectory() && (await lstat(join(root, path, '.git')).catch(() => undefined));
    if (isRepository) throw new WorkspaceError('git.submodule', `${path} is a repository of its own.`);
    bytes += stats?.size ?? 0;
    if (bytes > MAX_SAVED_BYTES)
      throw new WorkspaceError('git.file_too_large', `they pass the limit of ${MAX_SAVED_BYTES / MEGABYTE} MB.`);
  }
}

async function forgetOldWork(git: Git): Promise<void> {
  const oldest = ['--sort=committerdate', '--count=10', '--format=%(committerdate:unix) %(refname)', SAVED_REFS];
  for (const line of (await git.run(['for-each-ref', ...oldest])).split('\n')) {
    const [savedAt, ref] = line.split(' ');
    if (ref && Number(savedAt) < Date.now() / 1000 - SAVED_WORK_DAYS * DAY_SECONDS)
      await git.run(['update-ref', '-d', ref]);
  }
}
