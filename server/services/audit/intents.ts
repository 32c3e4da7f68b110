import type { Way } from '@/lib/audit/entry';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';

// A file and a row cannot be committed together. So a change is announced before it is made, and the announcement is
// withdrawn once its entry is written or it was refused. Whatever else happens, the announcement becomes the entry.

/** No change takes this long, so its process has stopped. */
const CUT_OFF_MS = 600_000;

const PROMOTE = (which: string): string => `
  WITH ended AS (DELETE FROM "AuditIntent" WHERE ${which} RETURNING *)
  INSERT INTO "AuditEntry" (at, actor, via, action, subject, detail)
  SELECT at, actor, via, 'change.unconfirmed', procedure, '{}' FROM ended ORDER BY id`;

export interface Intent {
  withdraw(): Promise<unknown>;
  /** The change failed on its way, and part of it may have been made. */
  record(): Promise<unknown>;
}

export async function announce(sql: Sql, actor: string, via: Way, procedure: string): Promise<Intent> {
  const [row] = await sql.query<{ id: string }>(
    'INSERT INTO "AuditIntent" (at, actor, via, procedure) VALUES ($1, $2, $3, $4) RETURNING id::text',
    [timestamp(Date.now()), actor, via, procedure],
  );
  return {
    withdraw: () => sql.query('DELETE FROM "AuditIntent" WHERE id = $1', [row?.id]),
    record: () => sql.query(PROMOTE('id = $1'), [row?.id]),
  };
}

export async function recordCutOff(sql: Sql): Promise<void> {
  await sql.query(PROMOTE('at < $1'), [timestamp(Date.now() - CUT_OFF_MS)]);
}
