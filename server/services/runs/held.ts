import { HELD } from '@/server/engine/store/hold';
import type { App } from '../app';

export async function isHeld({ database }: App, id: string): Promise<boolean> {
  return (await database.query(`SELECT id FROM "Run" WHERE id = $1 AND job = ${HELD}`, [id])).length > 0;
}

/** The oldest open runs that a restore holds, without their children. */
export function heldRuns({ database }: App, limit: number): Promise<{ id: string; routine: string }[]> {
  return database.query(
    `SELECT id, routine FROM "Run" r
     WHERE status IN ('queued', 'running', 'waiting', 'needs_review') AND job = ${HELD}
       AND NOT EXISTS (SELECT FROM "Run" WHERE id = r."parentId" AND job = ${HELD})
     ORDER BY id LIMIT $1`,
    [limit],
  );
}
