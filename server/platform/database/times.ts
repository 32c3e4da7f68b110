// Drivers read a `timestamp` in the zone of their process, so statements give it out as text or as a number.

export function inIso(column: string): string {
  return `to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

export function inMilliseconds(column: string): string {
  return `(extract(epoch FROM ${column}) * 1000)::float8`;
}

/** For a parameter that the statement casts with `::text::timestamp`. */
export function timestamp(at: number | undefined): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}
