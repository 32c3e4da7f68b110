import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { SpawnError } from '@/server/platform/spawn';
import { type Confinable, runConfined } from '../confinement/confinement';

export interface Folder extends Confinable {
  workDir: string;
  dataDir: string;
  signal: AbortSignal;
}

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
export async function markWithGit(folder: Folder): Promise<GitMark | undefined> {
  const paths = await git(folder, ['rev-parse', '--git-path', 'index', '--git-path', 'objects']);
  const [index, objects] = paths?.split('\n', 2).map((path) => resolve(folder.workDir, path)) ?? [];
  if (!index || !objects || (await git(folder, ['check-ignore', '--quiet', '.'])) !== undefined) return undefined;
  const store = { scratch: await mkdtemp(join(tmpdir(), 'routinely-repair-')), objects };
  let tree: string | undefined;
  try {
    await mkdir(join(store.scratch, 'objects'));
    await copyIndex(folder, index, store);
    tree = await writeTree(folder, store);
    return tree ? { ...store, tree } : undefined;
  } finally {
    if (!tree) await dropMark(store);
  }
}

/** A unified diff of all that changed since. Undefined if the mark is gone, as on another machine. */
export async function diffSince(folder: Folder, mark: GitMark): Promise<string | undefined> {
  const tree = await writeTree(folder, mark);
  return tree && git(folder, ['diff-tree', '--patch', '--find-renames', '--relative', mark.tree, tree], mark);
}

/** Those of the paths that `diffSince` has compared: not the ignored ones, nor those in a submodule. */
export async function watchedAmong(folder: Folder, mark: GitMark, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return (await git(folder, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths], mark))?.split('\0') ?? [];
}

export function dropMark({ scratch }: Pick<GitMark, 'scratch'>): Promise<void> {
  return rm(scratch, { recursive: true, force: true });
}

/**
 * With the index's entries Git reads only the files that differ. It trusts those older than the index, so its time is
 * kept. A step can make the index a link, so the server does not read it itself.
 */
async function copyIndex(folder: Folder, index: string, { scratch }: Store): Promise<void> {
  const command = { argv: ['cp', '-p', '--', index, join(scratch, 'index')] };
  const request = { command, cwd: folder.workDir, signal: folder.signal, onOutput: () => undefined };
  await runConfined(folder, request, { writable: [scratch] });
}

type Store = Omit<GitMark, 'tree'>;

async function writeTree(folder: Folder, store: Store): Promise<string | undefined> {
  if ((await git(folder, ['add', '--all', ...FILES], store)) === undefined) return undefined;
  return (await git(folder, ['write-tree'], store))?.trim();
}

/** The start of what it prints, or undefined if it fails. */
async function git(folder: Folder, args: string[], store?: Store): Promise<string | undefined> {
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
    const { exitCode } = await runConfined(
      folder,
      {
        command: { argv: ['git', ...settings, ...args] },
        cwd: folder.workDir,
        env,
        signal: folder.signal,
        onOutput,
      },
      { writable: store && existsSync(store.scratch) ? [store.scratch] : [] },
    );
    return exitCode === 0 ? printed : undefined;
  } catch (error) {
    if (error instanceof SpawnError) return undefined;
    throw error;
  }
}
