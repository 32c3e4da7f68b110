import type { Block } from '@/lib/analytics/block';
import { QUARTER_MS } from '@/lib/analytics/calendar';
import { runIdAt } from '@/server/engine/run-id';
import { STALE_AFTER_MS } from '@/server/engine/store/heals';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { packBlock, RUNS_IN_BLOCK, readBlock } from './block-rows';

/** From well before this age, every change to a run leaves a mark. */
const SEAL_AFTER_MS = 3 * STALE_AFTER_MS;

/** Does one block's worth of the work that makes the blocks agree with the rows. False when there was none. */
export async function rollUpOnce(sql: Sql): Promise<boolean> {
  const [newest] = await sql.query<{ id: string }>('SELECT max("lastId") AS id FROM "RunBlock"', []);
  const sealedTo = newest?.id ?? '';
  return (await repackStale(sql, sealedTo)) || seal(sql, sealedTo);
}

async function seal(sql: Sql, afterId: string): Promise<boolean> {
  const [last] = await sql.query<{ id: string }>(
    'SELECT id FROM "Run" WHERE id > $1 AND id < $2 ORDER BY id OFFSET $3 LIMIT 1',
    [afterId, runIdAt(Date.now() - SEAL_AFTER_MS), RUNS_IN_BLOCK - 1],
  );
  if (!last) return false;
  const { block } = await readBlock(sql, afterId, last.id);
  await sql.query(
    `INSERT INTO "RunBlock" (earliest, latest, body, "afterId", "lastId")
     VALUES ($1::text::timestamp, $2::text::timestamp, $3, $4, $5) ON CONFLICT DO NOTHING`,
    [...(await contentsOf(block)), afterId, last.id],
  );
  return true;
}

/**
 * Marks are read before the rows and deleted after the write, so none is lost. A mark on a run in no block stays,
 * since another server may be sealing that run with what it read before.
 */
async function repackStale(sql: Sql, sealedTo: string): Promise<boolean> {
  const [stale] = await sql.query<{ afterId: string; lastId: string; revision: number; marks: string[] }>(
    `SELECT "afterId", "lastId", revision,
       ARRAY(SELECT id::text FROM "StaleRun" WHERE "runId" > b."afterId" AND "runId" <= b."lastId") AS marks
     FROM "RunBlock" b WHERE "lastId" >= (SELECT min("runId") FROM "StaleRun" WHERE "runId" <= $1)
     ORDER BY "lastId" LIMIT 1`,
    [sealedTo],
  );
  if (!stale) return false;
  const { block } = await readBlock(sql, stale.afterId, stale.lastId);
  await sql.query(
    `WITH repacked AS (
       UPDATE "RunBlock" SET earliest = $1::text::timestamp, latest = $2::text::timestamp, body = $3, revision = revision + 1
       WHERE "afterId" = $4 AND revision = $5 RETURNING 1)
     DELETE FROM "StaleRun" WHERE id = ANY($6::text[]::bigint[]) AND EXISTS (SELECT FROM repacked)`,
    [...(await contentsOf(block)), stale.afterId, stale.revision, stale.marks],
  );
  return true;
}

async function contentsOf(block: Block): Promise<unknown[]> {
  const quarters = [...block.runQuarter, ...block.healQuarter];
  const earliest = quarters.reduce((a, b) => Math.min(a, b), quarters[0] ?? 0);
  const latest = quarters.reduce((a, b) => Math.max(a, b), 0);
  return [timestamp(earliest * QUARTER_MS), timestamp(latest * QUARTER_MS), await packBlock(block)];
}
