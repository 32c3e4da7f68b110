import type { RunEvent } from '@/lib/run/events';

/** One side effect, as the sink or the command itself wrote it down. */
export interface Effect {
  run: string;
  step: string;
  /** Unique. The step gets it as its answer, so a stored output names the effect that it came from. */
  receipt: string;
  at: number;
  /** When the sink answered. */
  until?: number;
  /** The tick or the `concurrency` key that the run was for. */
  tag?: string;
}

export interface StoredRun {
  id: string;
  routine: string;
  status: string;
  /** The run and step that called it. */
  caller: string | null;
  events: RunEvent[];
}

/** A committed change of a run's row, as Postgres saw it. They are in the order of their making. */
export interface Write {
  run: string;
  /** The name of the process. */
  by: string;
  at: number;
  kind: 'fetch' | 'claim' | 'history' | 'release';
}

export interface Fault {
  kind:
    | 'kill -9 of a worker'
    | 'kill -9 of a server'
    | 'kill -9 during first start'
    | 'kill -9 during key rotate'
    | 'fast restart of Postgres'
    | 'immediate restart of Postgres'
    | 'freeze past the lease';
  /** The name of the process. */
  victim?: string;
  at: number;
  /** When a frozen process was woken, or Postgres was back. */
  until?: number;
}

/** All that the verdict is drawn from. */
export interface Evidence {
  /** The ids with which the servers answered requests to start a run. */
  accepted: string[];
  effects: Effect[];
  /** The reviews on which the person ordered a retry. */
  retried: string[];
  faults: Fault[];
  runs: StoredRun[];
  /** None on the embedded database, which has one process. */
  writes: Write[];
  /** Commands that lived on after their worker had died, or had woken without its claim. */
  survivors: string[];
  /** Processes that ended by themselves. */
  crashes: string[];
}
