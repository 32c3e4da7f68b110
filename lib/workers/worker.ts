import { describeLabels } from './labels';

export const WORKER_STATES = ['live', 'draining', 'lost'] as const;

/** A server or a worker, as the API gives it. */
export interface WorkerReport {
  id: string;
  name: string;
  kind: 'server' | 'worker';
  host: string;
  version: string;
  labels: string[];
  state: (typeof WORKER_STATES)[number];
  running: number;
  /** 0 for a server that drives no runs. */
  concurrency: number;
  started_at: string;
  seen_at: string;
  /** The first few of those that it drives. */
  runs: { id: string; routine: string }[];
}

export function takesRuns({ state, concurrency }: Pick<WorkerReport, 'state' | 'concurrency'>): boolean {
  return state === 'live' && concurrency > 0;
}

export function describeLoad({ running, concurrency }: WorkerReport): string {
  return concurrency === 0 ? 'no worker' : `${running} of ${concurrency}`;
}

/** A run that could go on, and that no live worker can take. */
export interface WorkerWait {
  /** The run that was asked about, or one below it. */
  run: string;
  routine: string;
  labels: string[];
  /** Its worktree is in one machine's data folder. */
  needs_folder: boolean;
  /** Who drove it last. */
  worker: string | null;
}

export function describeWorkerWait({ run, routine, labels, needs_folder, worker }: WorkerWait, asked: string): string {
  const subject = run === asked ? 'It' : `Its child run ${run} of "${routine}"`;
  const named = labels.length > 0 ? describeLabels(labels) : undefined;
  if (needs_folder) {
    const needs = `the data folder that holds its worktree${named ? `, and ${named}` : ''}`;
    return `${subject} needs a worker with ${needs}. None is live${worker ? `; "${worker}" drove it last` : ''}. Start one there, or go on without those files: routinely resume ${run}`;
  }
  if (!named) return 'No server or worker takes runs now. Start "routinely worker" or "routinely serve".';
  return `${subject} needs a worker with ${named}, and none is live. Give "routinely worker" or "routinely serve" --labels ${labels.join(',')}`;
}
