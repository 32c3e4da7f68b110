import type { Way } from '@/lib/audit/entry';
import type { Database, Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { type DiskFile, readRoutineFile } from '@/server/project/routine-files';
import { audit } from '../audit/audit';
import { stamping } from './stamp';

export type Origin = 'disk' | 'saved' | 'restored' | 'created' | 'imported' | 'renamed' | 'pushed';

export interface Change {
  origin: Origin;
  author?: string;
  /** With this, the version is also an entry of the audit log. */
  via?: Way;
  detail?: string;
}

/**
 * One writer of routines at a time, among all the servers on the database. `work` writes its rows first and the
 * folder last: a write that fails takes the rows back, and after a commit that fails the file is a change on disk.
 */
export function asOnlyWriter<Result>(database: Database, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  return stamping(database, async (sql) => {
    // A push checks the whole project between two queries, which for a large one outlasts the usual limit.
    await sql.script(`SET LOCAL idle_in_transaction_session_timeout = '1min';
      SELECT pg_advisory_xact_lock(hashtext('routinely routines'))`);
    return work(sql);
  });
}

const NEWEST = `"Routine" r JOIN "RoutineVersion" v ON v."routineId" = r.id AND v.number = r.latest`;

/** Of each routine's file, as it was last seen. */
export async function recordedHashes(sql: Sql): Promise<Map<string, string>> {
  const rows = await sql.query<{ name: string; hash: string }>(
    `SELECT r.name, coalesce(r."diskHash", v.hash) AS hash FROM ${NEWEST}`,
    [],
  );
  return new Map(rows.map(({ name, hash }) => [name, hash]));
}

export async function newestVersion(sql: Sql, name: string) {
  type Row = { number: number; hash: string; author: string | null };
  const [row] = await sql.query<Row>(`SELECT v.number, v.hash, v.author FROM ${NEWEST} WHERE r.name = $1`, [name]);
  if (!row) throw new UserError('not-found', `There is no routine "${name}".`);
  return row;
}

/** Adds nothing if the newest version has this text. */
export async function addVersion(sql: Sql, name: string, text: string, change: Change): Promise<void> {
  const hash = sha256(text);
  const same = await sql.query(`SELECT 1 FROM ${NEWEST} WHERE r.name = $1 AND v.hash = $2`, [name, hash]);
  if (same.length > 0) return;
  const [added] = await sql.query<{ number: number }>(
    `WITH routine AS (
       INSERT INTO "Routine" (name, latest) VALUES ($1, 1)
       ON CONFLICT (name) DO UPDATE SET latest = "Routine".latest + 1 RETURNING id, latest)
     INSERT INTO "RoutineVersion" ("routineId", number, hash, text, author, origin, detail, "createdAt")
     SELECT id, latest, $2, $3, $4, $5, $6, clock_timestamp() AT TIME ZONE 'UTC' FROM routine RETURNING number`,
    [name, hash, JSON.stringify(text), change.author ?? null, change.origin, change.detail ?? null],
  );
  const { origin, author, via, detail: from } = change;
  if (!author || !via) return;
  const detail = { version: added?.number, from };
  await audit({ database: sql }, { name: author, via }, { action: `routine.${origin}`, subject: name, detail });
}

/** A protected routine's drafts are newer than its file, so the file is a new version only when it has changed. */
export async function recordText(sql: Sql, name: string, text: string): Promise<void> {
  const [row] = await sql.query<{ seen: string | null }>(`SELECT "diskHash" AS seen FROM "Routine" WHERE name = $1`, [
    name,
  ]);
  if (row?.seen === sha256(text)) return;
  await addVersion(sql, name, text, { origin: 'disk' });
  if (row?.seen) await noteOnDisk(sql, name, text);
}

export async function noteOnDisk(sql: Sql, name: string, text: string): Promise<void> {
  await sql.query(`UPDATE "Routine" SET "diskHash" = $2 WHERE name = $1`, [name, sha256(text)]);
}

/** Every writer starts with this, so that no text leaves the disk before it is a version. */
export async function recordDisk(sql: Sql, dir: string, name: string): Promise<DiskFile> {
  const disk = await readRoutineFile(dir, name);
  if (disk.state === 'text') await recordText(sql, name, disk.text);
  return disk;
}

/** Records the file, and gives the text that a change starts from. */
export async function readAndRecord(sql: Sql, dir: string, name: string): Promise<DiskFile> {
  return withDraft(sql, name, await recordDisk(sql, dir, name));
}

/** For a protected routine, its newest version in the place of its file, unless the file is newer still. */
export async function withDraft(sql: Sql, name: string, disk: DiskFile): Promise<DiskFile> {
  const [draft] = await sql.query<{ text: string; hash: string; seen: string }>(
    `SELECT v.text, v.hash, r."diskHash" AS seen FROM ${NEWEST} WHERE r.name = $1 AND r.live IS NOT NULL`,
    [name],
  );
  if (!draft || (disk.state === 'text' && disk.hash !== draft.seen)) return disk;
  return { state: 'text', file: disk.file, text: JSON.parse(draft.text), hash: draft.hash };
}

export async function isProtected(sql: Sql, name: string): Promise<boolean> {
  return (await sql.query(`SELECT 1 FROM "Routine" WHERE name = $1 AND live IS NOT NULL`, [name])).length > 0;
}

/** A protected routine keeps its name, also while its file is gone. */
export async function refuseIfProtected(sql: Sql, name: string, consequence: string): Promise<void> {
  if (!(await isProtected(sql, name))) return;
  throw new UserError('conflict', `"${name}" is protected, so ${consequence}. An admin can lift the protection.`);
}

/** For a definition that has no versions. */
export async function noteEdit(sql: Sql, file: string, author: string): Promise<void> {
  await sql.query(`INSERT INTO "FileEdit" (file, author, at) VALUES ($1, $2, clock_timestamp() AT TIME ZONE 'UTC')`, [
    file,
    author,
  ]);
}

/** Takes the versions, positions and schedule along. If a deleted routine had the new name, they are numbered on from its own. */
export async function moveHistory(sql: Sql, from: string, to: string): Promise<void> {
  const find = async (name: string) =>
    (await sql.query<{ id: number; latest: number }>(`SELECT id, latest FROM "Routine" WHERE name = $1`, [name]))[0];
  await refuseIfProtected(sql, from, 'it cannot be renamed or archived');
  await refuseIfProtected(sql, to, 'its name is taken');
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
      `UPDATE "Publication" SET "routineId" = $2, version = version + $3::int,
         number = number + (SELECT coalesce(max(number), 0) FROM "Publication" WHERE "routineId" = $2)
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
