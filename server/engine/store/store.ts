import type { RunEvent } from '@/lib/run/events';
import type { RunState } from '@/lib/run/state';
import type { Bus } from '@/server/platform/bus';
import type { Database } from '@/server/platform/database/database';
import type { Key } from '@/server/platform/secrets/key';
import type { Lane, Queue } from '@/server/queue/queue';
import type { StoredRun } from '../run-context';

/** What durable runs stand on. */
export interface Store {
  database: Database;
  queue: Queue;
  bus: Bus;
  key: Key;
  /** Where this process sends its jobs, and fetches them. */
  lane: Lane;
  /** Its own, and that of its data folder once it has one. */
  labels: string[];
  /** Whether a trigger waits for the ends of this routine. Others leave no word of theirs. */
  isWatched?(routine: string): boolean;
  /** Hears of each event that this process commits, for its metrics and its log. */
  observe?(run: StoredRun, state: RunState, event: RunEvent): void;
}

/** The `wakeAt` of a run that needs a worker now, whatever any machine's clock says. */
export const WAKE_NOW = "'epoch'::timestamp";
