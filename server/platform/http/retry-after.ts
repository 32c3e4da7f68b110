const NUMBER = /^\d+(\.\d+)?$/;

/** How long an answer asks its client to wait, from `retry-after-ms` or `Retry-After` (seconds or a date). */
export function retryAfterSeconds(
  header: (name: string) => string | null | undefined,
  now: number,
): number | undefined {
  const milliseconds = header('retry-after-ms')?.trim() ?? '';
  if (NUMBER.test(milliseconds)) return Number(milliseconds) / 1000;
  const value = header('retry-after')?.trim() ?? '';
  if (NUMBER.test(value)) return Number(value);
  // `Date.parse` finds a date in almost anything, and reads the form with no zone as local time.
  const until = /\d\d:\d\d:\d\d/.test(value) ? Date.parse(value.replace(/(:\d\d \d{4})$/, '$1 GMT')) : Number.NaN;
  return Number.isNaN(until) ? undefined : Math.max(0, (until - now) / 1000);
}

/** What GitHub's manual asks for where its answer names no time. */
const SECONDARY_LIMIT_SECONDS = 60;

/** How long a rate limit lasts, as GitHub tells it with a 403 or 429 that may have no `Retry-After`. */
export function rateLimitSeconds(headers: Record<string, string>, body: string, now: number): number | undefined {
  // Seconds since 1970. Other services give a duration or milliseconds under this name.
  const reset = /^\d{10}$/.exec(headers['x-ratelimit-reset'] ?? '');
  if (reset && headers['x-ratelimit-remaining'] === '0') return Math.max(0, Number(reset[0]) - now / 1000);
  return body.includes('secondary rate limit') ? SECONDARY_LIMIT_SECONDS : undefined;
}
