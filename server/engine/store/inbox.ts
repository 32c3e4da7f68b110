import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import type { Message } from '../journal/journal';
import { release } from './hold';
import { type Store, WAKE_NOW } from './store';

/** Leaves a person's message for a run and wakes it. Returns its number, from 1. In a run with secrets it is encrypted. */
export async function deliver(
  store: Store,
  id: string,
  message: Message,
  inSameCommit?: (sql: Sql) => Promise<void>,
): Promise<number> {
  const { database, bus } = store;
  const number = await database.transaction(async (sql) => {
    await inSameCommit?.(sql);
    await release(sql, id);
    return leaveMessage(store, sql, id, message);
  });
  bus.publish({ type: 'inbox', id });
  bus.publish({ type: 'jobs' });
  return number;
}

/** `deliver` within a transaction. Its caller publishes the notices. */
export async function leaveMessage(
  { queue, key, lane }: Store,
  sql: Sql,
  id: string,
  message: Message,
): Promise<number> {
  // This takes the row's lock, under which a holder checks the inbox before it lets go.
  const [run] = await sql.query<{ inboxCount: number; job: string | null; hasSecrets: boolean }>(
    `UPDATE "Run" SET "inboxCount" = "inboxCount" + 1, "wakeAt" = ${WAKE_NOW} WHERE id = $1 AND NOT "isPruned"
       RETURNING "inboxCount", job, sealed IS NOT NULL AS "hasSecrets"`,
    [id],
  );
  if (!run) throw new UserError('not-found', `There is no run ${id}. It has been pruned.`);
  const isSealed = run.hasSecrets && message.type !== 'cancel';
  const stored = isSealed ? { sealed: key.seal(JSON.stringify(message), id) } : { ...message, credentials: undefined };
  await sql.query('INSERT INTO "InboxMessage" ("runId", number, body) VALUES ($1, $2, $3)', [
    id,
    run.inboxCount,
    JSON.stringify(stored),
  ]);
  if (run.job === null) await queue.send([{ id, lane }], sql);
  return run.inboxCount;
}

export async function readMessages({ database, key }: Store, id: string, after: number): Promise<Message[]> {
  const rows = await database.query<{ body: string }>(
    'SELECT body FROM "InboxMessage" WHERE "runId" = $1 AND number > $2 ORDER BY number',
    [id, after],
  );
  return rows.map(({ body }) => {
    const stored = JSON.parse(body);
    return stored.sealed ? JSON.parse(key.unseal(stored.sealed, id)) : stored;
  });
}
