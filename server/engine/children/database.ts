import type { Sql } from '@/server/platform/database/database';
import { SHARED_LANE } from '@/server/queue/queue';
import { EVENT_BODIES_SQL, unpackEvents } from '../store/event-chunks';
import type { NewRun } from '../store/new-runs';
import { laneFor, packLabels } from '../store/routing';
import type { Store } from '../store/store';
import type { Children } from './children';
import type { Ledger, Purse } from './ledger';

const READ_CHILD = `SELECT sealed, to_json(${EVENT_BODIES_SQL}) AS bodies FROM "Run" r WHERE id = $1`;

/** Each child is a run and a job of its own, in this process's lane unless its labels lead elsewhere. */
export function databaseChildren(store: Store, createRun: (run: NewRun) => Promise<unknown>): Children {
  const { database, key, lane } = store;
  return {
    async start(child) {
      // Or the child's end would wake its parent on a worker, far from the command's files.
      if (lane < SHARED_LANE && laneFor(store, packLabels(child.runsOn)) !== lane)
        await database.query('UPDATE "Run" SET "replyLane" = $2 WHERE id = $1', [child.parentId, lane]);
      await createRun({ ...child, idempotencyKey: `child ${child.id}`, lane });
    },
    async read(id) {
      const [row] = await database.query<{ sealed: string | null; bodies: string[] }>(READ_CHILD, [id], 'read child');
      if (!row) return undefined;
      const vault = row.sealed === null ? undefined : JSON.parse(key.unseal(row.sealed, id));
      return { vault, events: await unpackEvents(database, id, row.bodies) };
    },
    ledger: databaseLedger(store),
  };
}

const POST = `
  INSERT INTO "RunAccount" ("runId", unit, "rootId", path, budget, spent, held) VALUES ($1, $2, $3, $4::text[], $5, $6, $7)
  ON CONFLICT ("runId", unit) DO UPDATE
  SET budget = greatest("RunAccount".budget, excluded.budget), spent = excluded.spent, held = excluded.held`;
const RAISE = 'UPDATE "RunAccount" SET budget = greatest(budget, $3) WHERE "runId" = $1 AND unit = $2';
const PURSES = `
  SELECT a."runId" AS run, a.budget AS "limit", sum(b.spent) AS spent, sum(b.held) AS held
  FROM "RunAccount" a JOIN "RunAccount" b ON b."rootId" = a."rootId" AND b.unit = a.unit AND a."runId" = ANY(b.path)
  WHERE a."runId" = ANY($1::text[]) AND a.unit = $2 GROUP BY a."runId", a.budget`;
const HOLD = 'UPDATE "RunAccount" SET held = held + $3 WHERE "runId" = $1 AND unit = $2';

function databaseLedger({ database }: Store): Ledger {
  return {
    post: ({ path, unit, limit, spent, held, raised }, take) =>
      database.transaction(async (sql) => {
        const [root, own] = [path[0], path.at(-1)];
        await sql.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`ledger ${root}`]);
        await sql.query(POST, [own, unit, root, path, limit, spent, held]);
        for (const [run, amount] of Object.entries(raised)) await sql.query(RAISE, [run, unit, amount]);
        const more = take?.(await sql.query<Purse>(PURSES, [path, unit]));
        if (more) await sql.query(HOLD, [own, unit, more]);
      }),
  };
}

const ROOTS = `
  above AS (
    SELECT id, "parentId" FROM "Run" WHERE id = ANY($1::text[])
    UNION SELECT r.id, r."parentId" FROM "Run" r JOIN above ON r.id = above."parentId"
  )`;

export async function rootOf(sql: Sql, id: string): Promise<string> {
  const text = `WITH RECURSIVE ${ROOTS} SELECT id FROM above WHERE "parentId" IS NULL`;
  return (await sql.query<{ id: string }>(text, [[id]]))[0]?.id ?? id;
}

/** The runs that need a worker by now, among these, their ancestors, and all below those. */
export function dueInFamilies(sql: Sql, ids: string[]): Promise<string[]> {
  return dueFrom(sql, 'id IN (SELECT id FROM above WHERE "parentId" IS NULL)', ids);
}

export async function hasWorkBelow(sql: Sql, id: string): Promise<boolean> {
  return (await dueFrom(sql, '"parentId" = ANY($1::text[])', [id])).length > 0;
}

export function dueAtOrBelow(sql: Sql, id: string): Promise<string[]> {
  return dueFrom(sql, 'id = ANY($1::text[])', [id]);
}

async function dueFrom(sql: Sql, tops: string, ids: string[]): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `WITH RECURSIVE ${ROOTS}, family AS (
       SELECT id, "wakeAt" FROM "Run" WHERE ${tops}
       UNION ALL SELECT r.id, r."wakeAt" FROM "Run" r JOIN family ON r."parentId" = family.id
     )
     SELECT id FROM family WHERE "wakeAt" <= $2::text::timestamp`,
    [ids, new Date().toISOString()],
  );
  return rows.map(({ id }) => id);
}
