import { setImmediate as nextTurn } from 'node:timers/promises';
import { PRUNED_LOG } from '@/lib/retention';
import { packLines } from '@/server/engine/store/log-chunks';
import type { Database, Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { type Group, HAS_OPEN_REVIEW, IS_OVER, mayGo } from './families';

const CHUNKS_IN_BATCH = 50;

/** A pruned log is one line, which says so. */
export const HAS_LOG = '("lineCount" > "isLogPruned"::int)';

const OVER = `SELECT id FROM "Run" r WHERE id = ANY($1::text[]) AND ${IS_OVER} AND NOT "isPruned" AND NOT ${HAS_OPEN_REVIEW}`;

const CUT = `
  DELETE FROM "LogChunk" WHERE "runId" = $1 AND "endLine" >= (SELECT min("endLine") FROM (
    SELECT "endLine" FROM "LogChunk" WHERE "runId" = $1 ORDER BY "endLine" DESC LIMIT ${CHUNKS_IN_BATCH}) last)
  RETURNING step`;

const POSITION = `
  SELECT coalesce((SELECT max("endLine") FROM "LogChunk" WHERE "runId" = $1), 0) AS lines,
    coalesce((SELECT max("stepEndLine") FROM "LogChunk" WHERE "runId" = $1 AND step = $2), 0) AS "stepLines"`;

const NOTE = `
  WITH noted AS (UPDATE "Run" SET "lineCount" = $2, "isLogPruned" = true WHERE id = $1)
  INSERT INTO "LogChunk" ("runId", "endLine", "stepEndLine", step, body) VALUES ($1, $2, $3, $4, $5)`;

export async function expiredLogs(sql: Sql, group: Group, before: number): Promise<string[]> {
  const ids = await mayGo(sql, group, OVER, [timestamp(before)]);
  return mayGo(sql, { ids, isFamily: false }, `SELECT id FROM "Run" WHERE id = ANY($1::text[]) AND ${HAS_LOG}`, []);
}

/**
 * Cuts from the end, and each commit leaves a sound log whose last line says that it was cut. So a resume can come at
 * any moment, and writes on from there. False if one did, or another server is at it.
 */
export async function removeLog(database: Database, id: string, before: number): Promise<boolean> {
  for (;;) {
    await nextTurn();
    const left = await database.transaction((sql) => cutOnce(sql, id, before));
    if (!left) return left === 0;
  }
}

async function cutOnce(sql: Sql, id: string, before: number): Promise<number | undefined> {
  const locked = await sql.query(`${OVER} AND ${HAS_LOG} FOR UPDATE OF r SKIP LOCKED`, [[id], timestamp(before)]);
  const [cut] = locked.length > 0 ? await sql.query<{ step: string }>(CUT, [id]) : [];
  if (!cut) return undefined;
  const { step } = cut;
  const [{ lines, stepLines } = { lines: 0, stepLines: 0 }] = await sql.query<{ lines: number; stepLines: number }>(
    POSITION,
    [id, step],
  );
  const line = { at: Date.now(), step, attempt: 1, stream: 'system', text: PRUNED_LOG } as const;
  for (const chunk of packLines([line], { lines, steps: new Map([[step, stepLines]]) })) {
    await sql.query(NOTE, [id, chunk.endLine, chunk.stepEndLine, step, chunk.body]);
  }
  return lines;
}
