import type { Sql } from '@/server/platform/database/database';

/** For each holder of a slot, the slots that the unfinished runs below it wait for. */
const NEEDS = `
  WITH RECURSIVE family AS (
    SELECT id AS holder, id, NULL::text AS awaited FROM "Run" WHERE slot = $1 AND "slotState" = 'held'
    UNION ALL
    SELECT holder, r.id, CASE WHEN r."slotState" = 'waiting' THEN r.slot END
    FROM family JOIN "Run" r ON r."parentId" = family.id WHERE r."endedAt" IS NULL
  )
  SELECT json_agg(DISTINCT awaited) AS slots FROM family GROUP BY holder`;

/** Whether a run waits for a slot that can never come free. A parent cannot end before its children have. */
export async function isDeadlocked(sql: Sql, id: string, slot: string): Promise<boolean> {
  const [run] = await sql.query<{ slotState: string }>('SELECT "slotState" FROM "Run" WHERE id = $1', [id]);
  if (run?.slotState !== 'waiting') return false;

  const needs = new Map<string, string[][]>();
  const stuck = new Set([slot]);
  for (const next of stuck) {
    const rows = await sql.query<{ slots: (string | null)[] }>(NEEDS, [next]);
    const holders = rows.map(({ slots }) => slots.filter((awaited) => awaited !== null));
    needs.set(next, holders);
    for (const awaited of holders.flat()) stuck.add(awaited);
  }
  // A slot comes free once one of its holders can end. What is left waits in a circle.
  for (let before = 0; before !== stuck.size; ) {
    before = stuck.size;
    for (const [name, holders] of needs) {
      const canEnd = (awaited: string[]): boolean => !awaited.some((other) => stuck.has(other));
      if (holders.length === 0 || holders.some(canEnd)) stuck.delete(name);
    }
  }
  return stuck.has(slot);
}
