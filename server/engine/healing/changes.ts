import { createHash } from 'node:crypto';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { ToolRecord } from '@/lib/conversation/record';
import type { RepairResult } from '@/lib/heal/repair';
import { diffSince, type Folder, type GitMark, markWithGit, watchedAmong } from './git-changes';

/** What a later look at the files is compared with. A folder that is too large has neither. */
export type Baseline = { git?: GitMark; digest?: string };

const GIT_MILLISECONDS = 30_000;
const MAX_ENTRIES = 20_000;
/** A larger file is known by its size and time. */
const MAX_READ_BYTES = 256 * 1024;
/** Running the tests changes these. */
const UNWATCHED = ['.git', 'node_modules', '__pycache__', '.pytest_cache', '.venv'];

export async function takeBaseline(folder: Folder): Promise<Baseline> {
  // Git copies every file that is not committed, which may be a large set of data.
  const patience = AbortSignal.timeout(GIT_MILLISECONDS);
  const git = await markWithGit({ ...folder, signal: AbortSignal.any([folder.signal, patience]) }).catch((error) => {
    if (!patience.aborted) throw error;
    return undefined;
  });
  if (git) return { git };
  const digest = await digestOf(folder);
  return digest ? { digest } : {};
}

/** `edits` are what the agent's file tools reported, which is all that is known of the files that Git does not watch. */
export async function changesSince(
  baseline: Baseline,
  folder: Folder,
  edits: NonNullable<ToolRecord['diffs']>,
): Promise<Pick<RepairResult, 'isChanged' | 'diff' | 'note'>> {
  const textOf = (some: typeof edits): string =>
    some.map(({ path, patch }) => `diff --git a/${path} b/${path}\n${patch.replace(/\n?$/, '\n')}`).join('');
  const paths = [...new Set(edits.map(({ path }) => path))];
  const byGit = baseline.git && (await diffSince(folder, baseline.git));
  if (baseline.git && byGit !== undefined) {
    const watched = await watchedAmong(folder, baseline.git, paths.filter(isInside));
    const diff = byGit + textOf(edits.filter(({ path }) => !watched.includes(path)));
    return { isChanged: diff !== '', diff };
  }
  // Where nothing shows that the files are as they were, the step runs again, and the same error ends the healing.
  const isUnseen = (path: string): boolean =>
    !isInside(path) || path.split('/').some((name) => UNWATCHED.includes(name));
  const isChanged =
    baseline.digest === undefined || paths.some(isUnseen) || baseline.digest !== (await digestOf(folder));
  if (!isChanged) return { isChanged, diff: '' };
  const note = 'Git could not compare the files here, so only what Edit and Write changed is shown.';
  return { isChanged, diff: textOf(edits), note };
}

function isInside(path: string): boolean {
  return !isAbsolute(path) && !path.startsWith('../');
}

async function digestOf({ workDir, dataDir, signal }: Folder): Promise<string | undefined> {
  const hash = createHash('sha256');
  const folders = [workDir];
  let seen = 0;
  for (const folder of folders) {
    const names = await readdir(folder).catch(() => []);
    seen += names.length;
    if (seen > MAX_ENTRIES) return undefined;
    for (const name of names.sort()) {
      signal.throwIfAborted();
      const path = join(folder, name);
      const entry = UNWATCHED.includes(name) || path === dataDir ? undefined : await lstat(path).catch(() => undefined);
      if (!entry) continue;
      hash.update(`${path}\0${entry.mode}\0`);
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile() && entry.size <= MAX_READ_BYTES) hash.update(await readFile(path).catch(() => ''));
      else hash.update(`${entry.size} ${entry.mtimeMs}`);
    }
  }
  return hash.digest('hex');
}
