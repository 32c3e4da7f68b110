import type { Database, Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';
import { type DiskFile, readRoutineFile } from '@/server/project/routine-files';

export type Origin = 'disk' | 'saved' | 'restored' | 'created' | 'imported' | 'renamed';

export interface Change {
  origin: Origin;
  author?: string;
  detail?: string;
}

/**
 * One writer of routines at a time, among all the servers on the database. `work` writes its rows first and the
 * folder last: a write that fails takes the rows back, and after a commit that fails the file is a change on disk.
 */
export function asOnlyWriter<Result>(database: Database, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  return database.transaction(async (sql) => {
    await sql.script(`SELECT pg_advisory_xact_lock(hashtext('routinely routines'))`);
    return work(sql);
  });
}

const NEWEST = `"Routine" r JOIN "RoutineVersion" v ON v."routineId" = r.id AND v.number = r.latest`;

export async function newestHashes(sql: Sql): Promise<Map<string, string>> {
  const rows = await sql.query<{ name: string; hash: string }>(`SELECT r.name, v.hash FROM ${NEWEST}`, []);
  return new Map(rows.map(({ name, hash }) => [name, hash]));
}

/** Adds nothing if the newest version has this text. */
export async function addVersion(sql: Sql, name: string, text: string, change: Change): Promise<void> {
  const hash = sha256(text);
  const same = await sql.query(`SELECT 1 FROM ${NEWEST} WHERE r.name = $1 AND v.hash = $2`, [name, hash]);
  if (same.length > 0) return;
  await sql.query(
    `WITH routine AS (
       INSERT INTO "Routine" (name, latest) VALUES ($1, 1)
       ON CONFLICT (name) DO UPDATE SET latest = "Routine".latest + 1 RETURNING id, latest)
     INSERT INTO "RoutineVersion" ("routineId", number, hash, text, author, origin, detail, "createdAt")
     SELECT id, latest, $2, $3, $4, $5, $6, clock_timestamp() AT TIME ZONE 'UTC' FROM routine`,
    [name, hash, JSON.stringify(text), change.author ?? null, change.origin, change.detail ?? null],
  );
}

/** Every writer starts with this, so that no text leaves the disk before it is a version. */
export async function readAndRecord(sql: Sql, dir: string, name: string): Promise<DiskFile> {
  const disk = await readRoutineFile(dir, name);
  if (disk.state === 'text') await addVersion(sql, name, disk.text, { origin: 'disk' });
  return disk;
}

/** Takes the versions, positions and schedule along. If a deleted routine had the new name, they are numbered on from its own. */
export async function moveHistory(sql: Sql, from: string, to: string): Promise<void> {
  const find = async (name: string) =>
    (await sql.query<{ id: number; latest: number }>(`SELECT id, latest FROM "Routine" WHERE name = $1`, [name]))[0];
  const [moved, deleted] = [await find(from), await find(to)];
  if (!moved) return;
  if (deleted) {
    await sql.query(`DELETE FROM "Schedule" WHERE "routineId" = $1`, [deleted.id]);
    await sql.query(`UPDATE "Schedule" SET "routineId" = $2 WHERE "routineId" = $1`, [moved.id, deleted.id]);
    await sql.query(
      `UPDATE "RoutineVersion" SET "routineId" = $2, number = number + $3::int,
         detail = CASE origin WHEN 'restored' THEN (detail::int + $3::int)::text ELSE detail END
       WHERE "routineId" = $1`,
      [moved.id, deleted.id, deleted.latest],
    );
    await sql.query(
      `WITH moved AS (DELETE FROM "Routine" WHERE id = $1 RETURNING latest, positions)
       UPDATE "Routine" r SET latest = r.latest + moved.latest, positions = moved.positions FROM moved WHERE r.id = $2`,
      [moved.id, deleted.id],
    );
  } else await sql.query(`UPDATE "Routine" SET name = $2 WHERE id = $1`, [moved.id, to]);
}
