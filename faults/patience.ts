import { setTimeout as sleep } from 'node:timers/promises';

/** Far more than anything needs, so that only what is stuck runs out of it, also on a busy machine. */
const PATIENCE_MS = 180_000;

type Look<Found> = () => Found | false | undefined | Promise<Found | false | undefined>;

/** What `look` gives once it gives something. Nothing when patience has run out. */
export async function lookFor<Found>(look: Look<Found>, everyMs = 100): Promise<Found | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const found = await look();
    if (found) return found;
    await sleep(everyMs);
  }
  return undefined;
}

export async function waitFor<Found>(what: string, look: Look<Found>, everyMs?: number): Promise<Found> {
  const found = await lookFor(look, everyMs);
  if (!found) throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
  return found;
}
