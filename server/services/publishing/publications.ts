import type { Publication } from '@/lib/publishing/publishing';
import type { Sql } from '@/server/platform/database/database';
import { inIso } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import type { Definitions } from '@/server/project/definitions';
import type { DiskFile } from '@/server/project/routine-files';
import { createFile, replaceFile } from '@/server/project/write-file';
import { addVersion, newestVersion, noteOnDisk } from '../files/ledger';

interface StoredPublication extends Publication {
  definitions: Definitions;
}

/** A protected routine. */
export interface Guarded {
  name: string;
  approvals: number;
  latest: number;
  live: StoredPublication;
}

export const ownText = ({ texts, file }: Definitions): string => texts[file] ?? '';

const COLUMNS = `p.number, p.version, p.origin, p.by, to_json(p."approvedBy") AS "approvedBy", p.request, p.commit,
  ${inIso('p."createdAt"')} AS "createdAt"`;
const OF_ROUTINE = `"Publication" p JOIN "Routine" r ON r.id = p."routineId" WHERE r.name = $1`;

/** Newest first. */
export function listPublications(sql: Sql, name: string): Promise<Publication[]> {
  return sql.query<Publication>(`SELECT ${COLUMNS} FROM ${OF_ROUTINE} ORDER BY p.number DESC`, [name]);
}

export async function readPublication(sql: Sql, name: string, number: number): Promise<StoredPublication> {
  const [row] = await sql.query<Publication & { definitions: string }>(
    `SELECT ${COLUMNS}, p.definitions FROM ${OF_ROUTINE} AND p.number = $2`,
    [name, number],
  );
  if (row) return { ...row, definitions: JSON.parse(row.definitions) };
  throw new UserError(
    'not-found',
    `"${name}" has no publication ${number}. "routinely publish history ${name}" lists those it has.`,
  );
}

export async function findGuarded(sql: Sql, name: string): Promise<Guarded | undefined> {
  const [row] = await sql.query<{ approvals: number; latest: number; live: number }>(
    'SELECT approvals, latest, live FROM "Routine" WHERE name = $1 AND live IS NOT NULL',
    [name],
  );
  return row && { ...row, name, live: await readPublication(sql, name, row.live) };
}

export async function requireGuarded(sql: Sql, name: string): Promise<Guarded> {
  const guarded = await findGuarded(sql, name);
  if (guarded) return guarded;
  throw new UserError(
    'conflict',
    `There is no protected routine "${name}". An admin can protect one: routinely protect NAME`,
  );
}

export async function protectedNames(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ name: string }>('SELECT name FROM "Routine" WHERE live IS NOT NULL ORDER BY name', []);
  return rows.map(({ name }) => name);
}

/** Makes these definitions the live ones. The caller is the only writer. */
export async function addPublication(
  sql: Sql,
  name: string,
  definitions: Definitions,
  how: Pick<Publication, 'origin' | 'by'> & Partial<Pick<Publication, 'approvedBy' | 'request'>>,
): Promise<void> {
  const { version, commit = null } = definitions.versions[definitions.file] ?? {};
  const before = await findGuarded(sql, name);
  // Or the text that was live would stay the latest, and pass for a draft.
  if (before && (await newestVersion(sql, name)).hash === sha256(ownText(before.live.definitions)))
    await addVersion(sql, name, ownText(definitions), { origin: 'restored', author: how.by, detail: String(version) });
  await sql.query(
    `WITH routine AS (
       UPDATE "Routine" r SET live = 1 + (SELECT coalesce(max(number), 0) FROM "Publication" WHERE "routineId" = r.id)
       WHERE name = $1 RETURNING id, live)
     INSERT INTO "Publication" ("routineId", number, version, definitions, origin, by, "approvedBy", request, commit, "createdAt")
     SELECT id, live, $2, $3, $4, $5, $6::text[], $7, $8, clock_timestamp() AT TIME ZONE 'UTC' FROM routine`,
    [name, version, JSON.stringify(definitions), how.origin, how.by, how.approvedBy ?? [], how.request ?? null, commit],
  );
}

/** Puts the live text in the place of `seen`. It comes last in its transaction, which a refusal takes back. */
export async function writeLiveText(sql: Sql, dir: string, name: string, text: string, seen: DiskFile): Promise<void> {
  if (seen.state === 'unreadable') throw new UserError('conflict', `${seen.file} is left as it is. ${seen.fault}`);
  await noteOnDisk(sql, name, text);
  if (seen.state === 'missing') return createFile(dir, seen.file, text);
  if (seen.text === text || (await replaceFile(dir, seen.file, text, seen.text))) return;
  throw new UserError('conflict', `${seen.file} changed just now, so nothing was published. Look at it again.`);
}
