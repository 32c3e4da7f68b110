import { setTimeout as sleep } from 'node:timers/promises';
import { warn } from '@/server/platform/log';

const RETRY_DELAYS_MS = [100, 400, 1_000, 2_000, 4_000];

/** A blip, such as a restart of Postgres, should not cost a run its work. `work` must be harmless to repeat. */
export async function persist<Result>(work: () => Promise<Result>): Promise<Result> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await work();
    } catch (error) {
      warn('cannot write to the database, and will try again', error);
      await sleep(delay);
    }
  }
  return work();
}
