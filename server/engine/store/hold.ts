import type { Sql } from '@/server/platform/database/database';

/** As a run's `job`, it keeps every worker off: a claim needs a run with none, and the sweep leaves this one. */
export const HELD_JOB = '00000000-0000-0000-0000-000000000000';
export const HELD = `'${HELD_JOB}'::uuid`;

const RELEASE = `
  WITH RECURSIVE family AS (
    SELECT id, "parentId" FROM "Run" WHERE id = $1 AND job = ${HELD}
    UNION SELECT r.id, r."parentId" FROM family f, LATERAL (
      SELECT id, "parentId" FROM "Run" WHERE id = f."parentId"
      UNION ALL SELECT id, "parentId" FROM "Run" WHERE "parentId" = f.id) r
  )
  UPDATE "Run" SET job = NULL WHERE id IN (SELECT id FROM family) AND job = ${HELD}`;

/** Lets a held run go on, with its parents and children. */
export async function release(sql: Sql, id: string): Promise<void> {
  await sql.query(RELEASE, [id]);
}
