import type { Database, Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import type { Key } from '@/server/platform/secrets/key';
import { audit } from '../audit/audit';

export const STOP_OTHERS =
  'A running process would go on with the old key. Stop every Routinely server, worker and command that uses this database, then try again.';

/**
 * Makes `to` the database's key, in one transaction with `work`. A process shows its connection before it reads the
 * fingerprint, so it is either seen here or waits for the commit.
 */
export function changeKey<Result>(
  database: Database,
  action: 'key.rotated' | 'key.reset',
  from: string,
  to: Key,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  return database.transaction(async (sql) => {
    // Large values take a while to seal again, and no other process may be running.
    await sql.script(`SET LOCAL idle_in_transaction_session_timeout = '1min'`);
    const changed = await sql.query(
      `UPDATE "Setting" SET value = $2 WHERE name = 'key-fingerprint' AND value = $1 RETURNING 1`,
      [from, to.fingerprint],
    );
    if (changed.length === 0) throw new UserError('conflict', 'Another command has just changed the key.');
    const others = await sql.query(
      `SELECT 1 FROM pg_stat_activity
       WHERE datname = current_database() AND application_name IN ('routinely server', 'routinely worker', 'routinely command')`,
      [],
    );
    if (others.length > 0) throw new UserError('conflict', STOP_OTHERS);
    // Its rows are found by a hash under the old key, of text that is not kept.
    await sql.script('DELETE FROM "CachedOutput"');
    await audit({ database: sql }, { name: 'owner', via: 'command' }, { action, subject: to.fingerprint });
    return work(sql);
  });
}
