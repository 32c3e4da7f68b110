import { setTimeout as sleep } from 'node:timers/promises';
import type { Changes, Topic } from '@/lib/changes';
import type { RunStatus } from '@/lib/run/status';
import type { Bus, Notice } from '@/server/platform/bus';

/** Shorter than the beat of the log's commits, so that none of them waits here too. */
const GATHER_MS = 15;
const MAX_RUNS_NAMED = 500;

const TOPICS: Partial<Record<Notice['type'], Topic>> = {
  project: 'project',
  schedules: 'schedules',
  events: 'events',
  deliveries: 'events',
  notifications: 'notifications',
  reviews: 'all',
  comments: 'all',
  gap: 'all',
  // When there are too many to name.
  run: 'all',
};

/** Gathers the bus's notices for one browser. */
export async function* watchChanges(bus: Bus, signal: AbortSignal): AsyncGenerator<Changes> {
  const runs = new Map<string, RunStatus>();
  const logs = new Set<string>();
  const topics = new Set<Topic>(['all']);
  let wake = (): void => {};
  const unsubscribe = bus.subscribe((notice) => {
    const topic = TOPICS[notice.type];
    if (!topic) return;
    if (notice.type !== 'run' || runs.size + logs.size >= MAX_RUNS_NAMED) topics.add(topic);
    else if (notice.onlyLines) logs.add(notice.id);
    else runs.set(notice.id, notice.status);
    wake();
  });
  signal.addEventListener('abort', () => wake());
  try {
    while (!signal.aborted) {
      if (runs.size + logs.size + topics.size === 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const changes: Changes = { runs: [...runs].map(([id, status]) => ({ id, status })), logs: [...logs] };
      for (const topic of topics) changes[topic] = true;
      for (const gathered of [runs, logs, topics]) gathered.clear();
      yield changes;
      await sleep(GATHER_MS);
    }
  } finally {
    unsubscribe();
  }
}
