import type { Sql } from '@/server/platform/database/database';
import { Prisma } from '@/server/platform/database/generated/client';

/** One query reads no more, so the embedded database is soon free for the runs. */
export const ROWS_IN_SLICE = 2_000;
const PATIENCE_MS = 40;

type Condition = Prisma.Sql | false | undefined | '' | null;

export interface Scan {
  table: 'Run' | 'AuditEntry';
  /** What one index answers in the order of `id`. */
  indexed: Condition[];
  /** What each of those rows, `t`, is tested for. */
  tested: Condition[];
  cursor?: string | null;
  limit: number;
}

export interface Scanned {
  ids: string[];
  /** Where to go on. Null at the table's end. */
  cursor: string | null;
  /** Time ran out before the page was full, so the cursor is the last row read. */
  isCutShort: boolean;
}

/** Finds rows from the newest back. It stops after a short time, so no filter needs an index of its own to be safe. */
export async function scanBack(sql: Sql, scan: Scan, patienceMs = PATIENCE_MS): Promise<Scanned> {
  const { table, indexed, tested, limit } = scan;
  const deadline = performance.now() + patienceMs;
  const size = tested.some(Boolean) ? ROWS_IN_SLICE : limit + 1;
  const ids: string[] = [];
  for (let { cursor } = scan; ; ) {
    const { text, values } = Prisma.sql`
      SELECT key, hit, place = ${size} AS "isLast" FROM (
        SELECT id::text AS key, ${allOf(tested)} AS hit, row_number() OVER () AS place FROM (
          SELECT * FROM ${Prisma.raw(`"${table}"`)} WHERE ${allOf([...indexed, cursor && Prisma.sql`id < ${cursor}`])}
          ORDER BY id DESC LIMIT ${size}) t) slice
      WHERE hit OR place = ${size} LIMIT ${limit + 1 - ids.length}`;
    const rows = await sql.query<{ key: string; hit: boolean | null; isLast: boolean }>(text, values);
    for (const { key, hit } of rows) if (hit) ids.push(key);
    if (ids.length > limit) return { ids: ids.slice(0, limit), cursor: ids[limit - 1] ?? null, isCutShort: false };
    const last = rows.at(-1);
    if (!last?.isLast) return { ids, cursor: null, isCutShort: false };
    cursor = last.key;
    if (ids.length === limit) return { ids, cursor, isCutShort: false };
    if (performance.now() >= deadline) return { ids, cursor, isCutShort: true };
    // The embedded database answers within one turn of the event loop, which would starve the other requests.
    await new Promise(setImmediate);
  }
}

function allOf(conditions: Condition[]): Prisma.Sql {
  const given = conditions.flatMap((condition) => condition || []);
  return given.length > 0 ? Prisma.join(given, ') AND (', '((', '))') : Prisma.sql`true`;
}

/** Whether a column of JSON text holds `text`, in any case. Only its start is read. */
export function jsonHolds(column: string, text: string): Prisma.Sql {
  return Prisma.sql`strpos(lower(substr(${Prisma.raw(column)}, 1, 2000)), lower(${JSON.stringify(text).slice(1, -1)})) > 0`;
}

export function textHolds(column: string, text: string): Prisma.Sql {
  return Prisma.sql`strpos(lower(${Prisma.raw(column)}), lower(${text})) > 0`;
}
