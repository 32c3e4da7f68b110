import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { CannotCheck } from './report.mjs';

const run = (args) => spawnSync('git', args, { encoding: 'utf8', maxBuffer: 256 * 1024 * 1024 });

export function git(...args) {
  const { status, stdout, stderr, error } = run(args);
  if (status === 0) return stdout;
  const reason = error?.message ?? stderr.trim().split('\n')[0];
  throw new CannotCheck(
    { file: '.' },
    `git ${args[0]} failed: ${reason}.`,
    'Run this in a Git repository with a commit.',
  );
}

/** For a question whose answer may be "none". */
export function askGit(...args) {
  const { status, stdout } = run(args);
  return status === 0 ? stdout.trim() : undefined;
}

/** The fields of a command that was given `-z`. */
export const gitList = (...args) =>
  git(...args)
    .split('\0')
    .filter(Boolean);

export const commitOf = (ref) => askGit('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);

/** The newest tag before HEAD. One on HEAD is the release in hand. */
export const previousTag = () => askGit('describe', '--tags', '--abbrev=0', 'HEAD^');

export function pathspecs(globs, ignore = []) {
  return ['--', ...globs.map((glob) => `:(glob)${glob}`), ...ignore.map((glob) => `:(glob,exclude)${glob}`)];
}

/** Files that are committed or could be, without links. */
export function listFiles(globs, ignore) {
  const listed = gitList('ls-files', '-z', '--cached', '--others', '--exclude-standard', ...pathspecs(globs, ignore));
  return [...new Set(listed)].filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile()).sort();
}

/** What differs between a commit and HEAD. `status` is A, M, D or T. */
export function changesSince(commit, globs = ['**']) {
  const fields = gitList(
    'diff',
    '-z',
    '--name-status',
    '--no-renames',
    '--relative',
    commit,
    'HEAD',
    ...pathspecs(globs),
  );
  return fields.flatMap((status, index) => (index % 2 === 0 ? [{ status, file: fields[index + 1] }] : []));
}
