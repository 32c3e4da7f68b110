import { EVENT_BODIES_SQL, unpackEvents } from '@/server/engine/store/event-chunks';
import type { Sql } from '@/server/platform/database/database';
import type { StoredRun } from './evidence';

export async function readRuns(sql: Sql): Promise<StoredRun[]> {
  const rows = await sql.query<Omit<StoredRun, 'events'> & { bodies: string[] }>(
    `SELECT id, routine, status, "parentId" || ' ' || "parentStep" AS caller, ${EVENT_BODIES_SQL} AS bodies FROM "Run" r`,
    [],
  );
  return Promise.all(
    rows.map(async ({ bodies, ...run }) => ({ ...run, events: await unpackEvents(sql, run.id, bodies) })),
  );
}
