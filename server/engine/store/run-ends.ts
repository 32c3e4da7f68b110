import type { Sql } from '@/server/platform/database/database';

const WRITE_RUN_ENDS = `
  INSERT INTO "RunEnd" ("runId", "endEvent", status, error, "endedAt")
  SELECT id, "eventCount", status, error, "endedAt" FROM "Run" WHERE id = ANY($1::text[]) AND "endedAt" IS NOT NULL`;

/** Leaves word for `routine` triggers. Belongs in the transaction that ends these runs, after its fence. */
export async function writeRunEnds(sql: Sql, ids: string[]): Promise<void> {
  if (ids.length > 0) await sql.query(WRITE_RUN_ENDS, [ids], 'write run ends');
}
