import type { Topic } from './message';

const MINUTE = 60_000;

/** How many messages of a topic one destination gets in a window, before the rest wait for a summary. */
export const PACES: Record<Topic, { burst: number; windowMs: number }> = {
  review: { burst: 10, windowMs: MINUTE },
  assigned: { burst: 10, windowMs: MINUTE },
  failed: { burst: 3, windowMs: 5 * MINUTE },
  missed: { burst: 3, windowMs: 60 * MINUTE },
};

/** How `count` new items go out, given the destination's notices of the last window. */
export function pace(
  topic: Topic,
  count: number,
  recent: { isSummary: boolean; dueAt: number }[],
  now: number,
): { isSummary: boolean; dueAt: number } {
  const { burst, windowMs } = PACES[topic];
  // While a storm lasts, one summary follows another.
  const isStorm = recent.length >= burst || recent.some(({ isSummary }) => isSummary);
  if (isStorm) return { isSummary: true, dueAt: Math.max(...recent.map(({ dueAt }) => dueAt)) + windowMs };
  return { isSummary: recent.length + count > burst, dueAt: now };
}

const RETRY_DELAYS_MS = [0.25, 1, 5, 15, 60, 180, 360, 720].map((minutes) => minutes * MINUTE);
export const MAX_RETRY_AFTER_MS = 24 * 60 * MINUTE;

/** Nothing once the tries are spent, which takes about a day. */
export function retryDelay(tries: number): number | undefined {
  return RETRY_DELAYS_MS[tries - 1];
}
