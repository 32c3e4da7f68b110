import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runProcess, SpawnError } from '@/server/platform/spawn';

/**
 * The files of a folder in a Git repository at one moment. Git writes the tree with an index and an object store in
 * `scratch`, so the repository is only read.
 */
export type GitMark = { tree: string; scratch: string; objects: string };

const MAX_OUTPUT_LENGTH = 256 * 1024;
/** Secrets stay out of the scratch folder and the diff. */
const FILES = ['--', '.', ':(exclude,glob)**/.env*'];
const SETTINGS = ['core.fsmonitor=false', 'core.splitIndex=false', 'core.safecrlf=false', 'core.quotePath=false'];

/** Undefined where Git is not installed, or does not watch the folder. */
export async function markWithGit(dir: string, signal: AbortSignal): Promise<GitMark | undefined> {
  const paths = await git(dir, signal, ['rev-parse', '--git-path', 'index', '--git-path', 'objects']);
  const [index, objects] = paths?.split('\n', 2).map((path) => resolve(dir, path)) ?? [];
  if (!index || !objects || (await git(dir, signal, ['check-ignore', '--quiet', '.'])) !== undefined) return undefined;
  const store = { scratch: await mkdtemp(join(tmpdir(), 'routinely-repair-')), objects };
  let tree: string | undefined;
  try {
    await mkdir(join(store.scratch, 'objects'));
    await copyIndex(index, join(store.scratch, 'index'));
    tree = await writeTree(dir, signal, store);
    return tree ? { ...store, tree } : undefined;
  } finally {
    if (!tree) await dropMark(store);
  }
}

/** A unified diff of all that changed since. Undefined if the mark is gone, as on another machine. */
export async function diffSince(dir: string, signal: AbortSignal, mark: GitMark): Promise<string | undefined> {
  const tree = await writeTree(dir, signal, mark);
  return tree && git(dir, signal, ['diff-tree', '--patch', '--find-renames', '--relative', mark.tree, tree], mark);
}

/** Those of the paths that `diffSince` has compared: not the ignored ones, nor those in a submodule. */
export async function watchedAmong(
  dir: string,
  signal: AbortSignal,
  mark: GitMark,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  return (await git(dir, signal, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths], mark))?.split('\0') ?? [];
}

export function dropMark({ scratch }: Pick<GitMark, 'scratch'>): Promise<void> {
  return rm(scratch, { recursive: true, force: true });
}

/** With the index's entries Git reads only the files that differ. It trusts those older than the index, so its time is kept. */
async function copyIndex(from: string, to: string): Promise<void> {
  const original = await stat(from).catch(() => undefined);
  if (!original) return;
  await copyFile(from, to);
  await utimes(to, original.atime, original.mtime);
}

type Store = Omit<GitMark, 'tree'>;

async function writeTree(dir: string, signal: AbortSignal, store: Store): Promise<string | undefined> {
  if ((await git(dir, signal, ['add', '--all', ...FILES], store)) === undefined) return undefined;
  return (await git(dir, signal, ['write-tree'], store))?.trim();
}

/** The start of what it prints, or undefined if it fails. */
async function git(cwd: string, signal: AbortSignal, args: string[], store?: Store): Promise<string | undefined> {
  const env = store && {
    GIT_INDEX_FILE: join(store.scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(store.scratch, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(store.objects),
  };
  // Writing even a scratch index would run the repository's post-index-change hook.
  const settings = [...SETTINGS, 'core.hooksPath=/dev/null'].flatMap((setting) => ['-c', setting]);
  let printed = '';
  const onOutput = (stream: string, text: string): undefined => {
    if (stream === 'stdout' && printed.length < MAX_OUTPUT_LENGTH) printed += text;
  };
  try {
    const { exitCode } = await runProcess({
      command: { argv: ['git', ...settings, ...args] },
      cwd,
      env,
      signal,
      onOutput,
    });
    return exitCode === 0 ? printed : undefined;
  } catch (error) {
    if (error instanceof SpawnError) return undefined;
    throw error;
  }
}
