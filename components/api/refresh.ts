import { hashKey, type QueryKey } from '@tanstack/react-query';
import type { Changes } from '@/lib/changes';
import { isSettled, type RunStatus } from '@/lib/run/status';
import { api, queryClient } from './client';

const LIVE_RUN = 'live-run';
const LOG_PAUSE_MS = 15;
const RUN_PAUSE_MS = 100;
const LIST_PAUSE_MS = 500;
const CHART_PAUSE_MS = 3_000;

/** Queries under this key are fetched again whenever the run changes. */
export function liveRunKey(id: string): QueryKey {
  return [LIVE_RUN, id];
}

/** Queries under this key are also fetched again when only its log has grown. */
export function liveLogKey(id: string): QueryKey {
  return [...liveRunKey(id), 'log'];
}

/** Lets news of a step's progress be told from news of a new status. */
const activeRuns = new Map<string, RunStatus>();

export function refreshAfter(changes: Changes): void {
  // The stream names every run that changes, and a page holds only a few of them.
  const loaded = new Set(queryClient.getQueriesData({ queryKey: [LIVE_RUN] }).map(([[, id]]) => id));
  for (const id of changes.logs) if (loaded.has(id)) void refresh(liveLogKey(id), LOG_PAUSE_MS);
  let statusChanged = false;
  for (const { id, status } of changes.runs) {
    if (loaded.has(id)) void refresh(liveRunKey(id), RUN_PAUSE_MS);
    statusChanged ||= activeRuns.get(id) !== status;
    if (isSettled(status)) activeRuns.delete(id);
    else activeRuns.set(id, status);
  }
  if (changes.all) {
    activeRuns.clear();
    // The stream starts again when the viewer's role changes.
    void refresh(api.session.pathKey(), RUN_PAUSE_MS);
    void refresh(api.comments.pathKey(), RUN_PAUSE_MS);
    void refresh([LIVE_RUN], RUN_PAUSE_MS);
    void queryClient.refetchQueries({ type: 'active', predicate: (query) => query.state.status === 'error' });
  }

  const { all, project, schedules, notifications, events } = changes;
  function refreshIf(hasChanged: boolean | undefined, pauseMs: number, ...parts: { pathKey(): QueryKey }[]): void {
    if (all || hasChanged) for (const part of parts) void refresh(part.pathKey(), pauseMs);
  }
  refreshIf(statusChanged, LIST_PAUSE_MS, api.runs.list);
  refreshIf(statusChanged, CHART_PAUSE_MS, api.healing.report);
  refreshIf(statusChanged || project, LIST_PAUSE_MS, api.routines.list);
  // A review can open on one branch of a run whose status stays the same.
  refreshIf(project || changes.runs.length > 0, LIST_PAUSE_MS, api.reviews);
  if (all || project || schedules) void refresh(api.schedules.pathKey(), LIST_PAUSE_MS);
  else refreshIf(statusChanged, LIST_PAUSE_MS, api.schedules.ticks);
  refreshIf(notifications, LIST_PAUSE_MS, api.notifications);
  refreshIf(events, LIST_PAUSE_MS, api.events.list, api.events.deliveries);
  refreshIf(project, LIST_PAUSE_MS, api.routines.get, api.agents, api.library.get, api.describe, api.knowledge);
  refreshIf(project, LIST_PAUSE_MS, api.healing.preview, api.teach.idempotence);
  refreshIf(project, LIST_PAUSE_MS, api.secrets, api.providers, api.trust, api.doctor);
  refreshIf(project, RUN_PAUSE_MS, api.publishing, api.tests.read, api.files);
}

const refreshing = new Map<string, { again: boolean }>();

/** One fetch at a time, and always one that starts after the last change. Cancelling instead would starve a busy run. */
async function refresh(queryKey: QueryKey, pauseMs: number): Promise<void> {
  const hash = hashKey(queryKey);
  const underWay = refreshing.get(hash);
  if (underWay) {
    underWay.again = true;
    return;
  }
  const turn = { again: true };
  refreshing.set(hash, turn);
  while (turn.again) {
    turn.again = queryClient.isFetching({ queryKey }) > 0;
    await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
  refreshing.delete(hash);
}
