import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { textOf } from '@/lib/json';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { type Lane, type NewJob, SHARED_LANE } from '@/server/queue/queue';
import { scopeOf } from '../run-context';
import { leaveMessage } from './inbox';
import type { NewRun } from './new-runs';
import { laneFor, type RunsOn, sendJobs } from './routing';
import { isDeadlocked } from './slot-deadlock';
import { type Store, WAKE_NOW } from './store';

// A run with `concurrency` starts no call unless its row says `held`. Slots change hands only in the transaction
// that creates or settles a run, so a crash loses none, and nothing polls the runs that wait.

const MAX_SHOWN_KEY_LENGTH = 200;
const SLOT_LOCK = 0x736c6f74;

interface SlotRequest {
  slot: string;
  slotKey: string | null;
  slotLimit: number;
  cancelPrevious: boolean;
}

export function slotRequestOf(run: NewRun): SlotRequest | undefined {
  const { name, concurrency } = run.snapshot.routine;
  if (!concurrency) return undefined;
  // A draft must not hold up or cancel the published version's runs.
  const line = run.snapshot.standing?.isDraft ? { draft: name } : name;
  try {
    const value = renderValue(concurrency.key ?? null, scopeOf({ ...run, events: [] }, run.inputs, Date.now(), {}));
    const key = value === null ? '' : textOf(value);
    return {
      slot: sha256(JSON.stringify([line, key, run.environment ?? DEFAULT_ENVIRONMENT])),
      // Postgres refuses U+0000, and half a surrogate pair.
      slotKey: key.slice(0, MAX_SHOWN_KEY_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, '\ufffd') || null,
      slotLimit: concurrency.limit,
      cancelPrevious: concurrency.cancelPrevious,
    };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw new UserError('invalid', `"${name}" did not start. In the "key" of "concurrency": ${error.message}`);
  }
}

/** Comes first in its transaction. One lock for all slots lets the search for a deadlock see them together. */
export async function lockSlots(sql: Sql): Promise<void> {
  await sql.query('SELECT pg_advisory_xact_lock($1::int)::text', [SLOT_LOCK], 'lock slots');
}

const JOIN_LINE = `
  UPDATE "Run" SET "slotState" = 'waiting', "slotLane" = $3, "slotTurn" = 1 + coalesce(
    (SELECT "slotTurn" FROM "Run" WHERE slot = $2 AND "slotState" = 'waiting' ORDER BY "slotTurn" DESC LIMIT 1), 0)
  WHERE id = $1`;

// The limit is that of the run which came last, so a change to the routine holds from its next run on.
const GRANT = `
  UPDATE "Run" SET "slotState" = 'held', "wakeAt" = ${WAKE_NOW} WHERE id = ANY(ARRAY(
    SELECT id FROM "Run" WHERE slot = $1 AND "slotState" = 'waiting' ORDER BY "slotTurn" LIMIT greatest(0,
      (SELECT "slotLimit" FROM "Run" WHERE slot = $1 AND "slotState" = 'waiting' ORDER BY "slotTurn" DESC LIMIT 1)
      - (SELECT count(*) FROM "Run" WHERE slot = $1 AND "slotState" = 'held'))))
  RETURNING id, "slotLane" AS lane, "runsOn", job`;

/** Gives the free slots to those first in line. */
async function grant(store: Store, sql: Sql, slots: string[]): Promise<void> {
  for (const slot of new Set(slots)) {
    const granted = await sql.query<NewJob & { job: string | null }>(GRANT, [slot]);
    await sendJobs(store, sql, granted.filter(({ job }) => job === null).map(byPresentLabels));
  }
}

/** A run may have left its data folder while it stood in line. */
function byPresentLabels({ id, lane, runsOn = null }: NewJob): NewJob {
  return { id, runsOn, lane: lane > SHARED_LANE ? laneFor({ lane: SHARED_LANE, labels: [] }, runsOn) : lane };
}

export type Arrival = SlotRequest & { id: string; lane: Lane; routine: string; parentId?: string };

/** Puts new runs in line, in their order. Returns the runs that they have asked to stop. */
export async function admit(store: Store, sql: Sql, arrivals: Arrival[]): Promise<string[]> {
  const replaced: string[] = [];
  for (const arrival of arrivals) {
    await sql.query(JOIN_LINE, [arrival.id, arrival.slot, arrival.lane]);
    if (arrival.cancelPrevious) replaced.push(...(await cancelPrevious(store, sql, arrival)));
  }
  await grant(
    store,
    sql,
    arrivals.map(({ slot }) => slot),
  );
  for (const { id, slot, routine, parentId } of arrivals) {
    if (parentId === undefined || !(await isDeadlocked(sql, id, slot))) continue;
    throw new UserError(
      'conflict',
      `"${routine}" would wait for ever: its "concurrency" slots are held by runs that in turn wait for this one. Raise the limit, or give the runs different keys.`,
    );
  }
  return replaced;
}

const REPLACE = `
  UPDATE "Run" SET "isReplaced" = true WHERE id = ANY(ARRAY(
    SELECT id FROM "Run" WHERE slot = $1 AND "slotState" IS NOT NULL AND NOT "isReplaced" AND id <> $2
    ORDER BY "createdAt" DESC, id DESC OFFSET $3))
  RETURNING id`;

/** They keep their slots until they have ended, so the new run never meets their clean-up. */
async function cancelPrevious(store: Store, sql: Sql, { id, slot, slotLimit, lane }: Arrival): Promise<string[]> {
  const ids = (await sql.query<{ id: string }>(REPLACE, [slot, id, slotLimit - 1])).map((row) => row.id);
  // Their labels may not be the new run's.
  const sender = { ...store, lane: Math.min(lane, SHARED_LANE) };
  for (const previous of ids)
    await leaveMessage(sender, sql, previous, { type: 'cancel', by: `run ${id}`, replacedBy: id });
  return ids;
}

/** Belongs in the transaction that settled these runs. */
export async function passSlotsOn(store: Store, sql: Sql, ids: string[]): Promise<void> {
  const rows = await sql.query<{ id: string; status: string; slot: string; slotState: string | null; runsOn: RunsOn }>(
    'SELECT id, status, slot, "slotState", "runsOn" FROM "Run" WHERE id = ANY($1::text[])',
    [ids],
  );
  for (const { id, status, slot, slotState, runsOn } of rows) {
    const lane = laneFor(store, runsOn);
    // A settled run is `running` while its children work.
    if (status === 'waiting' || status === 'running') continue;
    if (status !== 'queued') {
      await sql.query('UPDATE "Run" SET "slotState" = NULL, "isReplaced" = false WHERE id = $1', [id]);
    } else if (slotState === null) {
      await sql.query(JOIN_LINE, [id, slot, lane]);
    } else if (slotState === 'held') {
      // Its turn came while a worker was reading its inbox.
      await sql.query(`UPDATE "Run" SET "wakeAt" = ${WAKE_NOW} WHERE id = $1`, [id]);
      await sendJobs(store, sql, [{ id, lane, runsOn }]);
    }
  }
  await grant(
    store,
    sql,
    rows.map(({ slot }) => slot),
  );
}
