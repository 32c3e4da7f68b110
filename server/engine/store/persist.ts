import { setTimeout as sleep } from 'node:timers/promises';
import { outageIn } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';

const RETRY_DELAYS_MS = [100, 400, 1_000, 2_000, 4_000];

const OUTAGE_DELAY_MS = 1_000;

/**
 * A blip, such as a restart of Postgres, should not cost a run its work. `work` must be harmless to repeat.
 * An outage is waited out for as long as `isWanted`, since what a finished step gave is nowhere else.
 */
export async function persist<Result>(work: () => Promise<Result>, isWanted?: () => boolean): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const delay = isWanted && outageIn(error) ? Math.min(100 * 2 ** tries, OUTAGE_DELAY_MS) : RETRY_DELAYS_MS[tries];
      if (delay === undefined || isWanted?.() === false) throw error;
      warn('cannot write to the database, and will try again', error);
      await sleep(delay);
    }
  }
}
