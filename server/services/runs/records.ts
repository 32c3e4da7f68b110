import { DAY_MS } from '@/lib/duration';
import type { JsonObject } from '@/lib/json';
import { replay } from '@/lib/run/reducer';
import { type RunOrigin, type RunReport, reportRun } from '@/lib/run/report';
import type { RunState } from '@/lib/run/state';
import { runIdAt, timeOfRunId } from '@/server/engine/run-id';
import { EVENT_BODIES_SQL, unpackEvents } from '@/server/engine/store/event-chunks';
import type { Snapshots } from '@/server/engine/store/snapshots';
import { batched } from '@/server/platform/batch';
import type { Sql } from '@/server/platform/database/database';
import { inIso } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';

/** A whole run, rebuilt from its rows. Secrets stay references. */
export interface RunRecord {
  origin: RunOrigin;
  inputs: JsonObject;
  /** The project's, as it was at the run's start. */
  config: JsonObject;
  state: RunState;
  needsKey: boolean;
}

interface Row extends RunOrigin {
  snapshotHash: string;
  inputs: string;
  needsKey: boolean;
  bodies: string[];
  parentId: string | null;
  parentStep: string;
}

const READ_RUNS = `
  SELECT id, routine, actor, trigger, environment, version, "commit", "isDraft" AS is_draft,
    ${inIso('"createdAt"')} AS created_at,
    "parentId", "parentStep", "snapshotHash", inputs, sealed IS NOT NULL AS "needsKey", to_json(${EVENT_BODIES_SQL}) AS bodies
  FROM "Run" r WHERE id = ANY($1::text[]) AND NOT "isPruned"`;

export function runReader(sql: Sql, snapshots: Snapshots): (id: string) => Promise<RunRecord | undefined> {
  const readRow = batched(async (ids: string[]) => {
    const rows = new Map((await sql.query<Row>(READ_RUNS, [ids], 'read runs')).map((row) => [row.id, row]));
    return ids.map((id) => rows.get(id));
  });
  return async (id) => {
    const row = await readRow(id);
    if (!row) return undefined;
    const { snapshotHash, inputs, needsKey, bodies, parentId, parentStep, ...origin } = row;
    const { routine, config } = await snapshots.load(snapshotHash);
    return {
      origin: parentId === null ? origin : { ...origin, parent: { id: parentId, step: parentStep } },
      inputs: JSON.parse(inputs),
      config,
      needsKey,
      state: replay(routine, await unpackEvents(sql, id, bodies)),
    };
  };
}

export function reportOf({ origin, inputs, state, config }: RunRecord): RunReport {
  return reportRun(origin, inputs, state, config);
}

/** Passes on what was read of a run, or says that there is no such run. */
export function foundRun<Row>(id: string, row: Row | null | undefined): Row {
  if (row) return row;
  // No retention is shorter than a day.
  const isOld = /^[\da-z]{16}$/.test(id) && id < runIdAt(Date.now() - DAY_MS);
  const hint = isOld
    ? `Its id dates from ${new Date(timeOfRunId(id)).toISOString().slice(0, 10)}: if it ran here, it was pruned under the project's "retention".`
    : '"routinely runs list" shows the recent ones.';
  throw new UserError('not-found', `There is no run "${id}". ${hint}`);
}
