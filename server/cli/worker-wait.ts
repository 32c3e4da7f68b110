import { describeWorkerWait, type WorkerWait } from '@/lib/workers/worker';
import { repeat } from '@/server/platform/repeat';
import type { Client } from './connect';
import type { Progress } from './progress';
import { harmless } from './terminal';

const LOOK_MS = 1_500;

export function workerWaitLine(wait: WorkerWait, id: string): string {
  return `Waiting for a worker. ${harmless(describeWorkerWait(wait, id))}`;
}

/** Tells when no worker can take the run. Returns how to stop. */
export function tellWorkerWaits(client: Client, id: string, progress: Progress): () => Promise<void> {
  let seen: string | undefined;
  let told: string | undefined;
  return repeat('ask whether a worker can take the run', LOOK_MS, async () => {
    // Whoever follows the run reports a connection that is lost.
    const wait = (await client.runs.placement.query({ id }).catch(() => undefined))?.wait;
    const text = wait ? workerWaitLine(wait, id) : undefined;
    // Only at the second look: a command takes a moment to pick up its own run.
    if (text === seen) {
      if (text !== undefined && text !== told) progress.tell([{ level: 'warn', text }]);
      told = text;
    }
    seen = text;
  }).stop;
}
