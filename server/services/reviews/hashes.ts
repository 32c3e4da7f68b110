import { stepOf } from '@/lib/run/state';
import type { App } from '../app';
import { readReviews } from './list';
import { hashOf, hashOfStep } from './shown';

/**
 * The hashes that bind a bulk decision on steps, by id, with one replay of each run. A review that no step waits on
 * gets a hash that fits nothing, so the decision reports on it too.
 */
export async function hashesOfReviews(app: App, ids: string[]): Promise<Record<string, string>> {
  const hashes = new Map(ids.map((id) => [id, hashOf(id)]));
  const open = [...(await readReviews(app, ids)).values()].filter(({ closedAt }) => !closedAt);
  for (const run of new Set(open.flatMap(({ runId }) => runId ?? []))) {
    const state = (await app.readRun(run))?.state;
    for (const { id, step } of open.filter(({ runId }) => runId === run)) {
      if (state && stepOf(state, step).review?.id === id) hashes.set(id, hashOfStep(run, state, step));
    }
  }
  return Object.fromEntries(hashes);
}
