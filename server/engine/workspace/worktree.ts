import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KEPT_WORKSPACES } from '@/lib/run/workspace';
import { prepareDataFolder } from '@/server/platform/data-folder';
import { codeOf } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import { confinementAt, type Host } from '../confinement/confinement';
import { type Git, gitIn } from './git';
import { saveWork } from './saved-work';

const PATIENCE = { retries: 600, factor: 1, minTimeout: 200 };
const CLOSING_MS = 5 * 60_000;

/** Git reads every worktree's files while it adds one, so this process changes them one at a time. */
let latestChange: Promise<unknown> = Promise.resolve();

function inTurn(change: () => Promise<unknown>): Promise<unknown> {
  latestChange = latestChange.then(change, change);
  return latestChange;
}

export async function worktreesIn(dataDir: string): Promise<string> {
  const home = join(dataDir, 'workspaces');
  if (!existsSync(home)) await prepareDataFolder(dataDir);
  await mkdir(home, { recursive: true });
  return realpath(home);
}

/**
 * A run's folder in `home`. A file beside it says that it is whole: `ID.open` while the run needs it, and `ID.kept`
 * once the run has ended.
 */
export class Worktree {
  readonly root: string;
  /** Should a step delete `.git`, this does not fall through to the user's checkout around the data folder. */
  readonly git: Git;
  /** Works in the project. */
  readonly repository: Git;
  readonly #gitInProject: (signal: AbortSignal) => Git;

  constructor(
    host: Host,
    home: string,
    readonly runId: string,
    signal = AbortSignal.timeout(CLOSING_MS),
  ) {
    this.root = join(home, runId);
    const where = { confinement: () => confinementAt(host, { worktree: this.root, managesWorktrees: true }) };
    this.#gitInProject = (until) => gitIn(where, host.workDir, until);
    this.git = gitIn(where, this.root, signal, home);
    this.repository = this.#gitInProject(signal);
  }

  is(state: 'open' | 'kept'): boolean {
    return existsSync(`${this.root}.${state}`) && existsSync(this.root);
  }

  async mark(state: 'open' | 'kept'): Promise<void> {
    await writeFile(`${this.root}.${state}`, '');
    await rm(`${this.root}.${state === 'open' ? 'kept' : 'open'}`, { force: true });
  }

  /** Keeps a resume and the removal of old folders apart, across processes. */
  async locked<Result>(work: () => Promise<Result>, retries: typeof PATIENCE | 0 = PATIENCE): Promise<Result> {
    const { lock } = (await import('proper-lockfile')).default;
    const onCompromised = (error: Error): void => warn(`lost the lock on ${this.root}`, error);
    const unlock = await lock(this.root, { realpath: false, retries, onCompromised });
    return work().finally(() => unlock().catch(() => {}));
  }

  /** Checks out `files`. HEAD is detached, at `head`, so that no branch is made or tied up. */
  async create(repository: Git, head: string, files = head): Promise<void> {
    await this.#deleteFiles();
    await mkdir(this.root);
    // Twice, for what a crash left registered and locked.
    await inTurn(() => repository.run(['worktree', 'add', '-f', '-f', '--detach', '--no-checkout', this.root, head]));
    await this.git.run(['read-tree', '--reset', '-u', files]);
    if (files !== head) await this.git.run(['reset', '--quiet']);
  }

  /** Never `git worktree prune`, which would also forget the user's worktrees on a disk that is not mounted. */
  async remove(): Promise<void> {
    const repository = this.#gitInProject(AbortSignal.timeout(CLOSING_MS));
    await this.#deleteFiles();
    await inTurn(() => repository.ask(['worktree', 'remove', '-f', '-f', this.root]));
  }

  async #deleteFiles(): Promise<void> {
    for (const end of ['.open', '.kept', '']) await rm(this.root + end, { recursive: true, force: true });
  }
}

/** Saves and removes the kept folders beyond the newest few. One that cannot be saved stays. */
export async function trimWorktrees(host: Host, home: string): Promise<void> {
  const names = (await readdir(home)).filter((name) => name.endsWith('.kept'));
  if (names.length <= KEPT_WORKSPACES) return;
  const kept = await Promise.all(
    names.map(async (name) => ({ name, at: (await stat(join(home, name)).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  for (const { name } of kept.sort((a, b) => b.at - a.at).slice(KEPT_WORKSPACES)) {
    const tree = new Worktree(host, home, name.slice(0, -'.kept'.length));
    const retire = async (): Promise<void> => {
      if (tree.is('open')) return;
      if (tree.is('kept')) await saveWork(tree.git, tree.root, tree.runId);
      await tree.remove();
    };
    await tree.locked(retire, 0).catch((error) => {
      if (codeOf(error) !== 'ELOCKED') warn(`keeps ${tree.root} until you delete it`, error);
    });
  }
}
