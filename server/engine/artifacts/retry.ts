import type { RunContext } from '../run-context';
import { stepErrorOf } from './error';

const RETRY_DELAYS_MS = [1_000, 3_000, 9_000];
/** The database's faults have no type of their own. */
const PASSING = /^(network\.|api\.rate_limit$|unknown$)/;

/** Outlasts a short outage of the database or of S3. `work` must be harmless to repeat. */
export async function retried<Result>(
  { engine: { clock } }: RunContext,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || !PASSING.test(stepErrorOf(error).type)) throw error;
    }
    await new Promise<void>((resolve) => {
      const callOff = clock.wakeAt(clock.now() + delay, wake);
      signal.addEventListener('abort', wake);
      function wake(): void {
        callOff();
        signal.removeEventListener('abort', wake);
        resolve();
      }
    });
    signal.throwIfAborted();
  }
  return work();
}
