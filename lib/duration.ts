/** A length of time in at most two units: `12 ms`, `2.5 s`, `3 min 20 s`, `2 h 5 min`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return twoUnits(seconds, 60, 'min', 's');
  const minutes = Math.round(seconds / 60);
  return minutes < 1440 ? twoUnits(minutes, 60, 'h', 'min') : twoUnits(Math.round(minutes / 60), 24, 'd', 'h');
}

function twoUnits(amount: number, ratio: number, large: string, small: string): string {
  const rest = amount % ratio;
  return `${Math.floor(amount / ratio)} ${large}${rest ? ` ${rest} ${small}` : ''}`;
}

export const DAY_SECONDS = 86_400;
export const DAY_MS = DAY_SECONDS * 1000;

const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: DAY_SECONDS };

/** Reads a duration of the language, such as `90`, `5m` or `3d`. Zero is not one. */
export function readSeconds(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d+)?) ?([smhd]?)$/.exec(text) ?? [];
  return Number(amount) * (UNIT_SECONDS[unit] ?? 1) || undefined;
}
