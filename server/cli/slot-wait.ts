import { describeLimit, type SlotWait } from '@/lib/run/slot';
import { repeat } from '@/server/platform/repeat';
import type { Client } from './connect';
import type { Progress } from './progress';
import { harmless } from './terminal';

export function slotWaitLines(wait: SlotWait): string[] {
  const holders = wait.holders.map(({ id, status, is_stranded }) =>
    is_stranded
      ? `  Run ${id} holds one, and no process drives it. Start a server, or: routinely resume ${id}, or: routinely cancel ${id}`
      : `  Run ${id} holds one, and is ${status}.`,
  );
  return [`Waiting for a slot. ${harmless(describeLimit(wait))}`, ...holders];
}

const LOOK_MS = 1_000;

/** While the run is queued, tells what it waits for, and each change of that. Returns how to stop. */
export function tellSlotWaits(client: Client, id: string, progress: Progress): () => Promise<void> {
  const { state } = progress;
  if (!state.routine.concurrency) return async () => {};
  let told: string | undefined;
  const teller = repeat('ask what the run waits for', LOOK_MS, async () => {
    // Whoever follows the run reports a connection that is lost.
    const wait = state.status === 'queued' ? await client.runs.slot.query({ id }).catch(() => null) : null;
    const text = wait ? slotWaitLines(wait).join('\n') : undefined;
    if (text !== undefined && text !== told) progress.tell([{ level: 'warn', text }]);
    told = text;
  });
  teller.poke();
  return teller.stop;
}
