import { valueAt } from '@/lib/json';
import type { StreamEvent } from '@/lib/triggers/event';
import { batched } from '@/server/platform/batch';
import type { Sql } from '@/server/platform/database/database';
import type { StreamEvent as EventRow } from '@/server/platform/database/generated/client';
import { timestamp } from '@/server/platform/database/times';
import { sha256 } from '@/server/platform/hash';
import { SHARED_LANE } from '@/server/queue/queue';
import { persist } from '../store/persist';
import { type RunsOn, wakeRuns } from '../store/routing';
import { type Store, WAKE_NOW } from '../store/store';
import { reachesSql } from './reach';
import { type EventStream, eventSignal, type NewEvent, type Subscription } from './stream';

// Writers and subscribers take turns. So events are numbered in the order of their commits, and each is either
// committed before a subscription, which then reads it, or sees the subscription and signals it.
const TAKE_TURN = `SELECT pg_advisory_xact_lock(hashtext('routinely events'))`;
const EVENTS_IN_PAGE = 50;

const INSERT_EVENTS = `
  INSERT INTO "StreamEvent" (id, name, "agentRole", stage, payload, actor, "runId", key, "requestHash", "createdAt")
  SELECT * FROM json_to_recordset($1::text::json) AS event (
    event_id text, name text, agent_role text, stage text, payload text, actor text, "runId" text, key text,
    "requestHash" text, timestamp timestamp)
  ON CONFLICT DO NOTHING RETURNING id`;

// Steps from one path to the next in the index, however many wait with each.
const PATHS_AWAITED = `
  WITH RECURSIVE paths AS (
    SELECT min(path) AS path FROM "EventWait" WHERE name = $1
    UNION ALL SELECT (SELECT min(path) FROM "EventWait" WHERE name = $1 AND path > paths.path) FROM paths WHERE path IS NOT NULL
  ) SELECT path FROM paths WHERE path IS NOT NULL`;

const SIGNAL_WAITS = `
  WITH hit AS (
    SELECT w."runId", w.step, (SELECT "endedAt" IS NULL FROM "Run" WHERE id = w."runId") AS "isLive"
    FROM "EventWait" w WHERE w.name = $1 AND w.path = $2 AND w.match = $3 AND ${reachesSql('$6::text', 'w."runId"')}
  ), dropped AS (
    DELETE FROM "EventWait" w USING hit WHERE (w."runId", w.step) = (hit."runId", hit.step) AND hit."isLive" IS NOT TRUE
  ), told AS (
    UPDATE "EventWait" w SET signals = signals + 1 FROM hit WHERE (w."runId", w.step) = (hit."runId", hit.step) AND hit."isLive"
    RETURNING w.*
  ), woken AS (
    UPDATE "Run" r SET "inboxCount" = "inboxCount" + waits.count, "wakeAt" = ${WAKE_NOW}
    FROM (SELECT "runId", count(*) FROM told GROUP BY "runId") waits WHERE r.id = waits."runId"
    RETURNING r.id, r."inboxCount", r.job, r."runsOn"
  ), messages AS (
    INSERT INTO "InboxMessage" ("runId", number, body)
    SELECT id, "inboxCount" + 1 - row_number() OVER (PARTITION BY id),
      json_build_object('type', 'signal', 'step', step, 'key', format($4::text, attempt, signals), 'value', $5::text)::text
    FROM told JOIN woken ON id = "runId"
  )
  SELECT id, "runsOn", job IS NOT NULL AS "isHeld" FROM woken`;

const SUBSCRIBE = `
  INSERT INTO "EventWait" ("runId", step, attempt, name, path, match)
  SELECT DISTINCT ON ("runId", step) * FROM json_to_recordset($1::text::json) AS wait (
    "runId" text, step text, attempt int, name text, path text, match text)
  ORDER BY "runId", step, attempt DESC
  ON CONFLICT ("runId", step) DO UPDATE
    SET attempt = excluded.attempt, name = excluded.name, path = excluded.path, match = excluded.match, signals = 0
    WHERE "EventWait".attempt <> excluded.attempt`;

// The text of a value is in the JSON of every payload that has it.
const EARLIER_EVENTS = `
  SELECT number, id, name, "agentRole", stage, payload, to_json("createdAt") #>> '{}' || 'Z' AS "createdAt"
  FROM "StreamEvent" e
  WHERE name = $1 AND "createdAt" >= (SELECT "createdAt" FROM "Run" WHERE id = $2) AND number > $3 AND strpos(payload, $4) > 0
    AND ${reachesSql('e."runId"', '$2')}
  ORDER BY number LIMIT ${EVENTS_IN_PAGE}`;

type Woken = { id: string; runsOn: RunsOn; isHeld: boolean };
type Readable = Pick<EventRow, 'number' | 'id' | 'name' | 'agentRole' | 'stage' | 'payload'> & {
  createdAt: Date | string;
};

export function eventOf({ id, name, agentRole, stage, payload, createdAt }: Readable): StreamEvent {
  const timestamp = new Date(createdAt).toISOString();
  return { event_id: id, name, agent_role: agentRole, stage, timestamp, payload: JSON.parse(payload) };
}

/** Hashed, since the value may be long. */
const matchOf = (value: unknown): string => sha256(JSON.stringify(value ?? null));

/** Grouped, and tried again after a blip or a deadlock with a commit of the same runs. */
function steadily<Item, Result>(work: (items: Item[]) => Promise<Result[]>): (item: Item) => Promise<Result> {
  const join = batched(work);
  return (item) => persist(() => join(item));
}

export function storedStream(store: Store): EventStream {
  const { database, bus, lane } = store;
  const append = steadily(async (given: NewEvent[]) => {
    const woken: Woken[] = [];
    const stored = await database.transaction(async (sql) => {
      await sql.query(TAKE_TURN, []);
      const events = given.map((event) => ({ ...event, timestamp: timestamp(Date.now()) as string }));
      const rows = events.map((event) => ({ ...event, payload: JSON.stringify(event.payload) }));
      const inserted = await sql.query<{ id: string }>(INSERT_EVENTS, [JSON.stringify(rows)], 'insert events');
      const ids = new Set(inserted.map(({ id }) => id));
      for (const event of events) if (ids.has(event.event_id)) await signalWaits(sql, event, woken);
      // A command drives no run but its own, and its sweep finds those.
      const idle = lane === SHARED_LANE ? woken.filter(({ isHeld }) => !isHeld) : [];
      await wakeRuns(store, sql, idle);
      return ids;
    });
    for (const { id, isHeld } of woken) if (isHeld) bus.publish({ type: 'inbox', id });
    if (woken.length > 0) bus.publish({ type: 'jobs' });
    if (stored.size > 0) bus.publish({ type: 'events' });
    return given.map(({ event_id }) => stored.has(event_id));
  });

  const enrol = steadily(async (subscriptions: Subscription[]) => {
    const rows = subscriptions.map(({ match, ...row }) => ({
      ...row,
      path: match ? JSON.stringify(match.path) : '',
      match: match ? matchOf(match.value) : '',
    }));
    await database.transaction(async (sql) => {
      await sql.query(TAKE_TURN, []);
      await sql.query(SUBSCRIBE, [JSON.stringify(rows)], 'subscribe');
    });
    return rows.map(() => undefined);
  });

  return {
    isShared: true,
    append,
    read: steadily(async (ids: string[]) => {
      const rows = await database.prisma.streamEvent.findMany({ where: { id: { in: [...new Set(ids)] } } });
      const events = new Map(rows.map((row) => [row.id, eventOf(row)]));
      return ids.map((id) => events.get(id));
    }),
    async *subscribe(subscription) {
      await enrol(subscription);
      const { name, runId, match } = subscription;
      const text = match?.path[0] === 'payload' ? JSON.stringify(match.value) : '';
      for (let after = 0, isFull = true; isFull; ) {
        const rows = await database.query<Readable>(EARLIER_EVENTS, [name, runId, after, text], 'earlier events');
        yield* rows.map(eventOf);
        [after, isFull] = [rows.at(-1)?.number ?? after, rows.length === EVENTS_IN_PAGE];
      }
    },
    unsubscribe: steadily(async (subscriptions: Subscription[]) => {
      // In turn too, or this and a writer could each hold a row that the other wants.
      await database.transaction(async (sql) => {
        await sql.query(TAKE_TURN, []);
        await sql.query(
          'DELETE FROM "EventWait" WHERE ("runId", step) IN (SELECT * FROM unnest($1::text[], $2::text[]))',
          [subscriptions.map(({ runId }) => runId), subscriptions.map(({ step }) => step)],
        );
      });
      return subscriptions.map(() => undefined);
    }),
  };
}

async function signalWaits(sql: Sql, event: StreamEvent & NewEvent, woken: Woken[]): Promise<void> {
  for (const { path } of await sql.query<{ path: string }>(PATHS_AWAITED, [event.name], 'paths awaited')) {
    const match = path && matchOf(valueAt(event as StreamEvent, JSON.parse(path)));
    const values = [event.name, path, match, eventSignal('%s', '%s'), event.event_id, event.runId ?? null];
    for (const run of await sql.query<Woken>(SIGNAL_WAITS, values)) woken.push(run);
  }
}
