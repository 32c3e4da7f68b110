import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Snapshot } from '@/lib/routine/model';
import { batched } from '@/server/platform/batch';
import { timestamp } from '@/server/platform/database/times';
import type { VaultContents } from '@/server/platform/secrets/vault';
import type { Lane, NewJob } from '@/server/queue/queue';
import type { RunCause } from '../run-context';
import { laneFor, packLabels, sendJobs } from './routing';
import { type Arrival, admit, lockSlots, slotRequestOf } from './slots';
import type { Snapshots } from './snapshots';
import { type Store, WAKE_NOW } from './store';

export interface NewRun extends RunCause {
  id: string;
  snapshot: Snapshot;
  /** With references in the place of secrets. */
  inputs: JsonObject;
  vault?: VaultContents;
  actor: string;
  idempotencyKey?: string;
  requestHash?: string;
  lane: Lane;
}

type Row = NewJob & Partial<Arrival>;

const INSERT_RUNS = `
  INSERT INTO "Run" (id, routine, "snapshotHash", inputs, actor, trigger, "idempotencyKey", "requestHash", sealed, "createdAt",
    "triggerData", chain, "parentId", "parentStep", depth, "workspaceOf", environment, slot, "slotKey", "slotLimit",
    version, commit, "isDraft", "runsOn", status, "wakeAt")
  SELECT *, 'queued', CASE WHEN slot IS NULL THEN ${WAKE_NOW} END FROM json_to_recordset($1::text::json) AS new (
    id text, routine text, hash text, inputs text, actor text, trigger text, key text, request text, sealed text, at timestamp,
    "triggerData" text, chain int, "parentId" text, "parentStep" text, depth int, "workspaceOf" text, environment text,
    slot text, "slotKey" text, "slotLimit" int, version int, commit text, "isDraft" boolean, "runsOn" text)
  ON CONFLICT ("idempotencyKey") DO NOTHING
  RETURNING id`;

/** The function that it returns commits a run with its job or its place in line, and is false when its idempotency key is taken. */
export function runCreator(store: Store, snapshots: Snapshots): (run: NewRun) => Promise<boolean> {
  const { database, bus, key } = store;
  const insert = batched(async (rows: Row[]) => {
    const { created, replaced } = await database.transaction(async (sql) => {
      const limited = rows.filter((row): row is Arrival => row.slot !== undefined);
      if (limited.length > 0) await lockSlots(sql);
      const inserted = await sql.query<{ id: string }>(INSERT_RUNS, [JSON.stringify(rows)], 'insert runs');
      const ids = new Set(inserted.map((row) => row.id));
      await sendJobs(
        store,
        sql,
        rows.filter(({ id, slot }) => ids.has(id) && slot === undefined),
      );
      const arrivals = limited.filter(({ id }) => ids.has(id));
      return { created: ids, replaced: await admit(store, sql, arrivals) };
    });
    for (const id of replaced) bus.publish({ type: 'inbox', id });
    bus.publish({ type: 'jobs' });
    for (const id of created) bus.publish({ type: 'run', id, status: 'queued' });
    return rows.map(({ id }) => created.has(id));
  });

  return async (run) => {
    const { id, snapshot, inputs, vault, actor, trigger, idempotencyKey, requestHash, lane } = run;
    const runsOn = packLabels(run.runsOn ?? snapshot.routine.runsOn);
    const row = {
      id,
      runsOn,
      lane: laneFor({ lane, labels: store.labels }, runsOn),
      routine: snapshot.routine.name,
      hash: await snapshots.pin(snapshot),
      inputs: JSON.stringify(inputs),
      actor,
      trigger,
      triggerData: run.triggerData && JSON.stringify(run.triggerData),
      chain: run.chain ?? 0,
      parentId: run.parentId,
      parentStep: run.parentStep,
      depth: run.depth ?? 0,
      workspaceOf: run.workspaceOf,
      environment: run.environment ?? DEFAULT_ENVIRONMENT,
      ...slotRequestOf(run),
      version: snapshot.standing?.version,
      commit: snapshot.standing?.commit,
      isDraft: snapshot.standing?.isDraft ?? false,
      key: idempotencyKey,
      request: requestHash,
      sealed: vault && key.seal(JSON.stringify(vault), id),
      at: timestamp(Date.now()),
    };
    return insert(row);
  };
}
