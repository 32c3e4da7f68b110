import { hashKey, type QueryKey } from '@tanstack/react-query';
import { isSettled, type RunStatus } from '@/lib/run/status';
import { api, queryClient } from './client';

export interface Poke {
  runs: { id: string; status: RunStatus }[];
  logs: string[];
  project: boolean;
  schedules?: true;
  events?: true;
  notifications?: true;
  all: boolean;
}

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

/** Lets a poke for a step's progress be told from one for a new status. */
const activeRuns = new Map<string, RunStatus>();

export function refreshAfter(poke: Poke): void {
  for (const id of poke.logs) void refresh(liveLogKey(id), LOG_PAUSE_MS);
  let statusChanged = false;
  for (const { id, status } of poke.runs) {
    void refresh(liveRunKey(id), RUN_PAUSE_MS);
    statusChanged ||= activeRuns.get(id) !== status;
    if (isSettled(status)) activeRuns.delete(id);
    else activeRuns.set(id, status);
  }
  if (poke.all) {
    activeRuns.clear();
    // The stream starts again when the viewer's role changes.
    void refresh(api.session.pathKey(), RUN_PAUSE_MS);
    void refresh(api.comments.pathKey(), RUN_PAUSE_MS);
    void refresh([LIVE_RUN], RUN_PAUSE_MS);
    void queryClient.refetchQueries({ type: 'active', predicate: (query) => query.state.status === 'error' });
  }
  if (poke.all || statusChanged) void refresh(api.runs.list.pathKey(), LIST_PAUSE_MS);
  if (poke.all || statusChanged) void refresh(api.healing.report.pathKey(), CHART_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.healing.preview.pathKey(), LIST_PAUSE_MS);
  // A review can open on one branch of a run whose status stays the same.
  if (poke.all || poke.project || poke.runs.length > 0) void refresh(api.reviews.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.teach.idempotence.pathKey(), LIST_PAUSE_MS);
  if (poke.all || statusChanged || poke.project) void refresh(api.routines.list.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project || poke.schedules) void refresh(api.schedules.pathKey(), LIST_PAUSE_MS);
  else if (statusChanged) void refresh(api.schedules.ticks.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.notifications) void refresh(api.notifications.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.events)
    for (const list of [api.events.list, api.events.deliveries]) void refresh(list.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.routines.get.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.secrets.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.knowledge.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.describe.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.library.get.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.agents.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project)
    for (const part of [api.providers, api.trust, api.doctor]) void refresh(part.pathKey(), LIST_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.publishing.pathKey(), RUN_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.tests.read.pathKey(), RUN_PAUSE_MS);
  if (poke.all || poke.project) void refresh(api.files.pathKey(), RUN_PAUSE_MS);
}

const refreshing = new Map<string, { again: boolean }>();

/** One fetch at a time, and always one that starts after the last poke. Cancelling instead would starve a busy run. */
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
