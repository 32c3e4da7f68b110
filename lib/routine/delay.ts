import { DAY_SECONDS } from '@/lib/duration';
import type { Json } from '@/lib/json';

const MAX_DAYS = 365;

interface Delay {
  delaySeconds: number;
  jitterSeconds: number;
}

/** Reads the inputs `delay_seconds` and `jitter`. What is not known yet counts as nothing. */
export function readDelay(delay: Json | undefined, jitter: Json | undefined): Delay {
  const secondsOf = (value: Json | undefined): number => (typeof value === 'number' ? value : 0);
  const delaySeconds = secondsOf(delay);
  return { delaySeconds, jitterSeconds: jitter === true ? delaySeconds / 4 : secondsOf(jitter) };
}

export function objectionToDelay({ delaySeconds, jitterSeconds }: Delay): string | undefined {
  if (delaySeconds + jitterSeconds <= MAX_DAYS * DAY_SECONDS) return undefined;
  return `"delay_seconds" plus "jitter" passes the limit of ${MAX_DAYS} days. Give the seconds to wait, not a point in time.`;
}
