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

/** What has become of the run's files, and the folder or the Git ref that has them. */
export function describeWorkspace(runId: string, workspace: RunWorkspace): { text: string; place?: string } {
  const place = workspace.folder;
  switch (workspace.state) {
    case 'open':
      return { text: 'In use.', place };
    case 'removed':
      return { text: 'Removed. The run left no changes.' };
    case 'saved':
      return { text: `Removed. Its changes are saved in Git for ${SAVED_WORK_DAYS} days.`, place: savedRefOf(runId) };
    case 'lost':
      return { text: 'It was gone when the run went on.' };
    case 'kept': {
      const text = workspace.reason
        ? `Its changes could not be saved in Git: ${workspace.reason} It stays until you delete it.`
        : `Kept for a resume. Once ${KEPT_WORKSPACES} newer ones are kept, it is saved in Git and removed.`;
      return { text, place };
    }
  }
}
