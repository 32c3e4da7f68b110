import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { textOf } from '@/lib/json';
import { type RunWorkspace, savedRefOf, type WorkspaceEnding } from '@/lib/run/workspace';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import { messageOf } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import type { WorktreeFolders } from '../agent';
import { confinementOf } from '../confinement/confinement';
import { hasProductionSecrets, maskText, type RunContext } from '../run-context';
import { type Git, WorkspaceError } from './git';
import { commitOf, resolveRef } from './resolve-ref';
import { trimWorktrees, Worktree, worktreesIn } from './worktree';

const OPENING_MINUTES = 10;

/** A run's worktree while one worker drives it. It is opened for the first call, so a run that makes none has none. */
export class Workspace {
  /** Set once it is open. `workDir` is the project's folder within it. */
  folders: (WorktreeFolders & { workDir: string }) | undefined;
  #opening: { done: Promise<void>; controller: AbortController } | undefined;

  /** `owner` is this run, or the one above it whose workspace it works in. */
  constructor(readonly owner: string) {}

  /** Throws `WorkspaceError`, and then the same for every other step. After `interrupt` it returns with no folders. */
  open(run: RunContext): Promise<void> {
    if (this.#opening) return this.#opening.done;
    const controller = new AbortController();
    const patience = AbortSignal.timeout(OPENING_MINUTES * 60_000);
    const done = this.#open(run, AbortSignal.any([controller.signal, patience])).catch((error) => {
      if (!controller.signal.aborted) throw explained(error, patience.aborted);
      this.#opening = undefined;
    });
    this.#opening = { done, controller };
    return done;
  }

  interrupt(): void {
    this.#opening?.controller.abort();
  }

  async #open(run: RunContext, signal: AbortSignal): Promise<void> {
    const tree = new Worktree(run.engine, await worktreesIn(run.engine.dataDir), this.owner, signal);
    const { repository } = tree;
    const { prefix, gitDir } = await locate(repository, run.engine.workDir);
    const workDir = resolve(tree.root, prefix);
    if (this.owner === run.id) {
      const pinned = await tree.locked(() => checkOut(run, repository, tree, workDir));
      if (run.state.workspace?.state !== 'open')
        run.recorder.record({ type: 'workspace.opened', ...pinned, folder: workDir });
      await run.recorder.commit();
    } else if (!tree.is('open') && !tree.is('kept')) {
      const message = `It works in that of run ${this.owner}, and ${tree.root} is gone. Resume that run.`;
      throw new WorkspaceError('filesystem.not_found', message);
    }
    this.folders = { workDir, root: tree.root, gitDir };
  }

  /** Before the run's end is written, so that a crash in between leaves nothing behind. It never fails the run. */
  async close(run: RunContext, hasSucceeded: boolean): Promise<void> {
    const { workspace } = run.state;
    [this.folders, this.#opening] = [undefined, undefined];
    if (this.owner !== run.id) return;
    try {
      const home = await worktreesIn(run.engine.dataDir);
      const tree = new Worktree(run.engine, home, run.id);
      // Without the event, a crash cut its making short.
      if (!workspace && existsSync(tree.root)) await tree.remove();
      if (!workspace || !tree.is('open')) return;
      const ending = hasSucceeded ? await save(run, tree, workspace) : ({ state: 'kept' } as const);
      run.recorder.record({ type: 'workspace.closed', ending });
      // Throws if the claim is lost, and then the folder is the next worker's.
      await run.recorder.commit();
      if (ending.state !== 'kept') return await tree.remove();
      await tree.mark('kept');
      await trimWorktrees(run.engine, home);
    } catch (error) {
      warn(`cannot put away the workspace of run ${run.id}`, error);
    }
  }
}

function explained(error: unknown, isLate: boolean): WorkspaceError {
  const fault = (type: string, why: string) => new WorkspaceError(type, `The run has no workspace. ${why}`);
  if (isLate) return fault('process.timeout', `Git took over ${OPENING_MINUTES} minutes.`);
  if (error instanceof TemplateError) return fault('contract.template', `In "ref": ${error.message}`);
  return fault(error instanceof WorkspaceError ? error.type : 'git.failed', messageOf(error));
}

async function locate(repository: Git, projectDir: string): Promise<{ prefix: string; gitDir: string }> {
  const answer = await repository
    .run(['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-prefix'])
    .catch((error) => {
      if (!messageOf(error).includes('not a git repository')) throw error;
      const message = `${projectDir} is not in a Git repository. Make one and commit, or remove "workspace".`;
      throw new WorkspaceError('git.not_a_repository', message);
    });
  const [gitDir = '', prefix = ''] = answer.split('\n');
  return { prefix, gitDir };
}

/** Finds the run's tree, or brings it back, or makes it. */
async function checkOut(
  run: RunContext,
  repository: Git,
  tree: Worktree,
  workDir: string,
): Promise<{ ref: string; commit: string }> {
  const before = run.state.workspace;
  const ref = before?.ref ?? textOf(renderValue(run.snapshot.routine.workspace?.ref ?? '', run.scope) ?? '');
  const commit = before?.commit ?? (await resolveRef(repository, ref, run.id));
  if (!before || !(tree.is('open') || tree.is('kept'))) {
    const wasSaved = before?.state === 'saved' || before?.state === 'kept';
    const saved = wasSaved ? await commitOf(repository, savedRefOf(run.id)) : undefined;
    if (!saved && (wasSaved || before?.state === 'open')) {
      run.recorder.record({ type: 'workspace.closed', ending: { state: 'lost' } });
      const message = `${tree.root} is gone, with what earlier steps wrote. Workers must share the data folder. A resume checks out ${commit.slice(0, 12)} afresh.`;
      throw new WorkspaceError('filesystem.not_found', message);
    }
    try {
      // Git may have dropped a fetched commit since.
      const head = saved ? `${saved}^` : before ? await resolveRef(repository, commit, run.id) : commit;
      const sparesProject = (await confinementOf(run))?.sparesProject;
      await tree.create(head, saved ?? head, { isProduction: hasProductionSecrets(run), sparesProject });
      if (!existsSync(workDir)) {
        const message = `"${ref}" does not have the project's folder, ${workDir.slice(tree.root.length + 1)}. Commit it first.`;
        throw new WorkspaceError('git.pathspec', message);
      }
    } catch (error) {
      await tree.remove();
      throw error;
    }
  }
  await tree.mark('open');
  return { ref: maskText(run, ref), commit };
}

async function save(run: RunContext, tree: Worktree, { commit }: RunWorkspace): Promise<WorkspaceEnding> {
  try {
    return { state: (await tree.save(commit)) ? 'saved' : 'removed' };
  } catch (error) {
    return { state: 'kept', reason: maskText(run, messageOf(error)) };
  }
}
