/** How many workspaces of ended runs stay on disk, and for how long the work of a removed one stays in Git. */
export const KEPT_WORKSPACES = 20;
export const SAVED_WORK_DAYS = 90;

export type WorkspaceHappening =
  | { type: 'workspace.opened'; ref: string; commit: string; folder: string }
  | { type: 'workspace.closed'; ending: WorkspaceEnding };

/** `saved` is removed too, with its work under `savedRefOf`. `kept` is still on disk. */
export type WorkspaceEnding = { state: 'removed' | 'saved' | 'lost' } | { state: 'kept'; reason?: string };

/** A run's Git worktree. */
export type RunWorkspace = { ref: string; commit: string; folder: string } & (WorkspaceEnding | { state: 'open' });

export const SAVED_REFS = 'refs/routinely/runs/';

export function savedRefOf(runId: string): string {
  return SAVED_REFS + runId;
}

export function workspaceAfter(before: RunWorkspace | undefined, event: WorkspaceHappening): RunWorkspace | undefined {
  const pinned = event.type === 'workspace.opened' ? event : before;
  if (!pinned) return undefined;
  const { ref, commit, folder } = pinned;
  return { ref, commit, folder, ...(event.type === 'workspace.closed' ? event.ending : { state: 'open' }) };
}

/** Where the run's files are now, in a sentence or two. */
export function describeWorkspace(runId: string, workspace: RunWorkspace): string {
  const saved = savedRefOf(runId);
  const until = `until ${KEPT_WORKSPACES} newer workspaces are kept`;
  switch (workspace.state) {
    case 'open':
      return `In ${workspace.folder}.`;
    case 'removed':
      return 'Removed. The run left no changes.';
    case 'saved':
      return `Removed. Its changes are saved for ${SAVED_WORK_DAYS} days. To keep them: git branch NAME ${saved}`;
    case 'lost':
      return `${workspace.folder} was gone when the run went on.`;
    case 'kept':
      return workspace.reason
        ? `Its changes could not be saved in Git: ${workspace.reason} They stay in ${workspace.folder} ${until}.`
        : `Kept in ${workspace.folder} ${until}, and then saved as ${saved}.`;
  }
}
