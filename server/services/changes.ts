import { setTimeout as sleep } from 'node:timers/promises';
import type { RunStatus } from '@/lib/run/status';
import type { Bus } from '@/server/platform/bus';

/** What to load again. It carries no data, so a slow or cut connection costs the server nothing and misses nothing. */
export interface Changes {
  runs: { id: string; status: RunStatus }[];
  /** Runs whose logs have grown, which those in `runs` may have too. */
  logs: string[];
  project: boolean;
  schedules?: true;
  events?: true;
  notifications?: true;
  /** Anything may have changed. */
  all: boolean;
}

/** Shorter than the beat of the log's commits, so that none of them waits here too. */
const GATHER_MS = 15;
const MAX_RUNS_NAMED = 500;

export async function* watchChanges(bus: Bus, signal: AbortSignal): AsyncGenerator<Changes> {
  const runs = new Map<string, RunStatus>();
  const logs = new Set<string>();
  let [project, all] = [false, true];
  let schedules: true | undefined;
  let events: true | undefined;
  let notifications: true | undefined;
  let wake = (): void => {};
  const unsubscribe = bus.subscribe((notice) => {
    if (notice.type === 'run' && runs.size + logs.size < MAX_RUNS_NAMED) {
      if (notice.onlyLines) logs.add(notice.id);
      else runs.set(notice.id, notice.status);
    } else if (notice.type === 'run' || ['gap', 'reviews', 'comments'].includes(notice.type)) all = true;
    else if (notice.type === 'project') project = true;
    else if (notice.type === 'schedules') schedules = true;
    else if (notice.type === 'events' || notice.type === 'deliveries') events = true;
    else if (notice.type === 'notifications') notifications = true;
    else return;
    wake();
  });
  signal.addEventListener('abort', () => wake());
  try {
    while (!signal.aborted) {
      if (runs.size + logs.size === 0 && !project && !schedules && !events && !notifications && !all) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const changes = {
        runs: [...runs].map(([id, status]) => ({ id, status })),
        logs: [...logs],
        project,
        schedules,
        events,
        notifications,
        all,
      };
      runs.clear();
      logs.clear();
      schedules = undefined;
      events = undefined;
      notifications = undefined;
      [project, all] = [false, false];
      yield changes;
      await sleep(GATHER_MS);
    }
  } finally {
    unsubscribe();
  }
}
