import type { Database, Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { ask, deleteInBatches } from './batches';
import { type Group, HAS_OPEN_REVIEW, IS_OVER, mayGo, pagesOf } from './families';
import type { Horizons } from './horizons';

/** The tables in which a run may have very many rows, with how many one statement deletes. The others go with its row. */
const PARTS = { LogChunk: 50, EventChunk: 200, Blob: 10, InboxMessage: 500, Heal: 500, Review: 200, EventWait: 500 };

// Here and elsewhere, OFFSET 0 keeps the planner from hashing a whole table for one page of runs.
const HAS_NEWEST_ARTIFACT = `(r.status = 'succeeded' AND NOT r."isDraft" AND EXISTS (
  SELECT FROM "Artifact" a WHERE a."runId" = r.id AND NOT EXISTS (
    SELECT FROM "Artifact" b WHERE (b.routine, b.name) = (a.routine, a.name) AND b."storedAt" > a."storedAt" AND (
      SELECT status = 'succeeded' AND environment = r.environment AND NOT "isDraft" FROM "Run" WHERE id = b."runId")
    OFFSET 0) OFFSET 0))`;

// An event's reach is that of the run that emitted it, so without the run a draft's event would reach production.
const EXPIRED = `
  SELECT id FROM "Run" r WHERE id = ANY($1::text[]) AND ("isPruned" OR (
    ${IS_OVER} AND NOT ${HAS_OPEN_REVIEW} AND NOT ${HAS_NEWEST_ARTIFACT}
    AND ("idempotencyKey" IS NULL OR "parentId" IS NOT NULL OR trigger = 'schedule' OR "createdAt" < $3::text::timestamp)
    AND NOT EXISTS (SELECT FROM "StreamEvent" WHERE "runId" = r.id AND "createdAt" >= $4::text::timestamp OFFSET 0)))`;

const REMOVE = `
  WITH removed AS (DELETE FROM "Run" WHERE id = ANY($1::text[]) RETURNING id)
  INSERT INTO "StaleRun" ("runId") SELECT id FROM removed RETURNING 1`;

const valuesOf = ({ runs, keys, events }: Horizons): unknown[] => [runs, keys, events].map(timestamp);

export function expiredRuns(sql: Sql, group: Group, horizons: Horizons): Promise<string[]> {
  return mayGo(sql, group, EXPIRED, valuesOf(horizons));
}

/**
 * Runs are marked under the lock that a resume takes too, so one of the two wins whole. A marked run counts as gone,
 * and if its removal is cut off, the next pruning finishes it. Returns how many this call removed.
 */
export async function removeRuns(database: Database, group: Group, horizons: Horizons): Promise<number> {
  const marked = await database.transaction(async (sql) => {
    const ids = await mayGo(sql, group, `${EXPIRED} FOR UPDATE OF r SKIP LOCKED`, valuesOf(horizons));
    await sql.query('UPDATE "Run" SET "isPruned" = true WHERE id = ANY($1::text[])', [ids]);
    return ids;
  });
  let count = 0;
  // Children first, since they are found through their parents.
  for (const ids of pagesOf(marked.toReversed())) {
    for (const [table, size] of Object.entries(PARTS)) {
      await deleteInBatches(database, table, size, '"runId" = ANY($1::text[])', [ids]);
    }
    count += (await ask(database, REMOVE, [ids])).length;
  }
  return count;
}
