import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { type Lane, SHARED_LANE } from '@/server/queue/queue';
import type { Message } from '../journal/journal';
import { HELD, release } from './hold';
import { hasTaker, laneFor, type RunsOn, sendJobs } from './routing';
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
    // A cancel frees a held run's children as it reaches each, so that none starts a step before that.
    if (message.type !== 'cancel') await release(sql, id);
    return leaveMessage(store, sql, id, message);
  });
  bus.publish({ type: 'inbox', id });
  bus.publish({ type: 'jobs' });
  return number;
}

/** `deliver` within a transaction. Its caller publishes the notices. */
export async function leaveMessage(store: Store, sql: Sql, id: string, message: Message): Promise<number> {
  // No person is behind `cancel_previous`, and clean-up steps have effects too.
  const endsHold = message.type === 'cancel' && message.replacedBy === undefined;
  // This takes the row's lock, under which a holder checks the inbox before it lets go.
  const [run] = await sql.query<Addressee>(
    `UPDATE "Run" SET "inboxCount" = "inboxCount" + 1, "wakeAt" = ${WAKE_NOW}${endsHold ? `, job = nullif(job, ${HELD})` : ''}
       WHERE id = $1 AND NOT "isPruned"
       RETURNING "inboxCount", job, "runsOn", "replyLane", sealed IS NOT NULL AS "hasSecrets"`,
    [id],
  );
  if (!run) throw new UserError('not-found', `There is no run ${id}. It has been pruned.`);
  const isSealed = run.hasSecrets && message.type !== 'cancel';
  const stored = isSealed
    ? { sealed: store.key.seal(JSON.stringify(message), id) }
    : { ...message, credentials: undefined };
  await sql.query('INSERT INTO "InboxMessage" ("runId", number, body) VALUES ($1, $2, $3)', [
    id,
    run.inboxCount,
    JSON.stringify(stored),
  ]);
  if (run.job === null)
    await sendJobs(store, sql, [{ id, runsOn: run.runsOn, lane: await laneOf(store, sql, run, message) }]);
  return run.inboxCount;
}

interface Addressee {
  inboxCount: number;
  job: string | null;
  runsOn: RunsOn;
  replyLane: Lane | null;
  hasSecrets: boolean;
}

async function laneOf(store: Store, sql: Sql, { runsOn, replyLane }: Addressee, message: Message): Promise<Lane> {
  if (message.type === 'child' && replyLane !== null && store.lane === SHARED_LANE) return replyLane;
  const lane = laneFor(store, runsOn);
  // Any worker can end a run, though without its labels it starts no call. A cancelled run ends after its children.
  const isOfCancel = message.type === 'cancel' || (message.type === 'child' && message.news.status === 'cancelled');
  return isOfCancel && lane !== store.lane && !(await hasTaker(sql, runsOn)) ? store.lane : lane;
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
