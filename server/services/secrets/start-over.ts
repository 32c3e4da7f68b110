import type { Message } from '@/server/engine/journal/journal';
import { WAKE_NOW } from '@/server/engine/store/store';
import type { Database, Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { fingerprintOfDatabase, type Key, loadKey } from '@/server/platform/secrets/key';
import { sealedRowsOf } from '@/server/platform/secrets/reseal';
import { SEALED_COLUMNS } from '@/server/platform/secrets/sealed-columns';
import type { VaultContents } from '@/server/platform/secrets/vault';
import type { Settings } from '@/server/platform/settings';
import { changeKey } from './key-change';
import type { SecretPlace } from './store';

export interface Losses {
  /** To be set again. */
  secrets: SecretPlace[];
  /** Other values to be entered again. */
  settings: { what: string; count: number }[];
  /** Unfinished, and unable to go on without their secrets. */
  cancelled_runs: string[];
}

const UNFINISHED = `sealed IS NOT NULL AND status NOT IN ('succeeded', 'failed', 'cancelled')`;
const CANCEL = JSON.stringify({ type: 'cancel', by: 'owner' } satisfies Message);
const LOST_VAULT = JSON.stringify({ secrets: {}, known: [], isLost: true } satisfies VaultContents);
const RUNS_AT_ONCE = 1_000;

/** Gives up what a lost key encrypted, and makes this process's key the database's. Unconfirmed, it only tells what that costs. */
export async function startOver(settings: Settings, database: Database, isConfirmed: boolean): Promise<Losses> {
  const key = await loadKey(settings, database);
  if (!key.mismatch)
    throw new UserError(
      'conflict',
      'The key fits this database, so nothing is lost. To replace it, use "routinely key rotate".',
    );
  if (!isConfirmed) return lossesIn(database);
  return changeKey(database, 'key.reset', (await fingerprintOfDatabase(database)) ?? '', key, async (sql) => {
    const losses = await lossesIn(sql);
    for (const sealed of SEALED_COLUMNS) {
      const { table, column, whenLost } = sealed;
      const rows = sealedRowsOf(sealed);
      if (whenLost === 'delete-row') await sql.script(`DELETE FROM "${table}" WHERE ${rows}`);
      if (whenLost === 'set-null') await sql.script(`UPDATE "${table}" SET "${column}" = NULL WHERE ${rows}`);
      // A run reads its messages by number, so each keeps its place.
      if (table === 'InboxMessage') await sql.query(`UPDATE "InboxMessage" SET body = $1 WHERE ${rows}`, [CANCEL]);
    }
    await abandonRuns(sql, key);
    return losses;
  });
}

async function lossesIn(sql: Sql): Promise<Losses> {
  const settings = [];
  for (const sealed of SEALED_COLUMNS.filter(({ table, whenLost }) => whenLost !== 'own' && table !== 'Secret')) {
    const [row] = await sql.query<{ count: number }>(
      `SELECT count(*)::int FROM "${sealed.table}" WHERE ${sealedRowsOf(sealed)}`,
      [],
    );
    if (row?.count) settings.push({ what: sealed.label, count: row.count });
  }
  const secrets = await sql.query<SecretPlace>('SELECT name, environment FROM "Secret" ORDER BY name, environment', []);
  const runs = await sql.query<{ id: string }>(`SELECT id FROM "Run" WHERE ${UNFINISHED} ORDER BY id`, []);
  return { secrets, settings, cancelled_runs: runs.map(({ id }) => id) };
}

/** The second cancel stops the `always` steps too, which would be handed references in the place of secrets. */
async function abandonRuns(sql: Sql, key: Key): Promise<void> {
  await sql.query(
    `WITH woken AS (
       UPDATE "Run" SET "inboxCount" = "inboxCount" + 2, "wakeAt" = ${WAKE_NOW} WHERE ${UNFINISHED} RETURNING id, "inboxCount")
     INSERT INTO "InboxMessage" ("runId", number, body) SELECT id, "inboxCount" - back, $1 FROM woken, generate_series(0, 1) AS back`,
    [CANCEL],
  );
  for (let after = ''; ; ) {
    const rows = await sql.query<{ id: string }>(
      `SELECT id FROM "Run" WHERE sealed IS NOT NULL AND id > $1 ORDER BY id LIMIT ${RUNS_AT_ONCE}`,
      [after],
    );
    const ids = rows.map(({ id }) => id);
    if (ids.length === 0) return;
    await sql.query(
      'UPDATE "Run" r SET sealed = new.sealed FROM unnest($1::text[], $2::text[]) AS new (id, sealed) WHERE r.id = new.id',
      [ids, ids.map((id) => key.seal(LOST_VAULT, id))],
    );
    after = ids.at(-1) ?? '';
  }
}
