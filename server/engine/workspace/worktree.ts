import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KEPT_WORKSPACES } from '@/lib/run/workspace';
import { prepareDataFolder } from '@/server/platform/data-folder';
import { codeOf } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import { confinementAt, type Host } from '../confinement/confinement';
import { type Git, gitIn } from './git';
import { handOver, makeOwnRepository, sideBranches } from './own-repository';
import { commitWork, keepWork, savedSides } from './saved-work';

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

/** What a tree was made as. It is in `ID.json`, beside the tree, where no step reaches. */
interface Making {
  isProduction?: boolean;
  /** The commit at which a repository of its own started. */
  base?: string;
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
    const where = (isProduction: () => boolean | undefined) => ({
      confinement: () =>
        confinementAt(host, { worktree: this.root, managesWorktrees: true, isProduction: isProduction() }),
    });
    const inProject = where(() => true);
    // In the tree, a step can make Git run a program of its choice.
    const inTree = where(() => this.#making().isProduction);
    this.#gitInProject = (until) => gitIn(inProject, host.workDir, until);
    this.git = gitIn(inTree, this.root, signal, home);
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
  async create(head: string, files: string, run: { isProduction: boolean; sparesProject?: boolean }): Promise<void> {
    const { repository, root } = this;
    await this.#deleteFiles();
    await mkdir(root);
    const base = run.sparesProject ? await repository.run(['rev-parse', head]) : undefined;
    await writeFile(`${root}.json`, JSON.stringify({ isProduction: run.isProduction, base } satisfies Making));
    if (base) await makeOwnRepository(this.git, root, repository, base);
    // Twice, for what a crash left registered and locked.
    else await inTurn(() => repository.run(['worktree', 'add', '-f', '-f', '--detach', '--no-checkout', root, head]));
    await this.git.run(['read-tree', '--reset', '-u', files]);
    if (files !== head) await this.git.run(['reset', '--quiet']);
  }

  /** Saves nothing, and is false, if the tree is still exactly the commit `unless`. */
  async save(unless?: string): Promise<boolean> {
    const { base } = this.#making();
    const sides = base ? [...(await sideBranches(this.git)), ...(await savedSides(this.repository, this.runId))] : [];
    const commit = await commitWork(this.git, this.root, this.runId, sides, unless);
    if (!commit) return false;
    if (base) await handOver(this.git, this.root, this.repository, commit, base);
    await keepWork(this.repository, this.runId, commit);
    return true;
  }

  /** Never `git worktree prune`, which would also forget the user's worktrees on a disk that is not mounted. */
  async remove(): Promise<void> {
    const repository = this.#gitInProject(AbortSignal.timeout(CLOSING_MS));
    await this.#deleteFiles();
    await inTurn(() => repository.ask(['worktree', 'remove', '-f', '-f', this.root]));
  }

  #making(): Making {
    return existsSync(`${this.root}.json`) ? JSON.parse(readFileSync(`${this.root}.json`, 'utf8')) : {};
  }

  async #deleteFiles(): Promise<void> {
    for (const end of ['.open', '.kept', '', '.json']) await rm(this.root + end, { recursive: true, force: true });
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
      if (tree.is('kept')) await tree.save();
      await tree.remove();
    };
    await tree.locked(retire, 0).catch((error) => {
      if (codeOf(error) !== 'ELOCKED') warn(`keeps ${tree.root} until you delete it`, error);
    });
  }
}
