import type { RunStatus } from './run/status';

export type Topic = 'project' | 'schedules' | 'events' | 'notifications' | 'all';

/** What a page should load again. It carries no data, so a slow or cut connection costs nothing and misses nothing. */
export interface Changes extends Partial<Record<Topic, boolean>> {
  runs: { id: string; status: RunStatus }[];
  /** Runs whose logs have grown, which those in `runs` may have too. */
  logs: string[];
}
