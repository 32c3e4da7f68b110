import type { EnvironmentName } from '@/lib/environments';
import { type Job, SHARED_LANE } from '@/server/queue/queue';
import type { Claim } from '../journal/database';
import type { StoredRun } from '../run-context';
import { unpackEvents } from '../store/event-chunks';
import { type RunsOn, unpackLabels } from '../store/routing';
import type { Snapshots } from '../store/snapshots';
import type { Store } from '../store/store';

export interface ClaimedRow {
  id: string;
  job: string;
  epoch: number;
  snapshotHash: string;
  trigger: string;
  triggerData: string | null;
  environment: EnvironmentName;
  chain: number;
  parentId: string | null;
  parentStep: string | null;
  depth: number;
  workspaceOf: string | null;
  runsOn: RunsOn;
  slot: string | null;
  slotState: string | null;
  inputs: string;
  sealed: string | null;
  eventCount: number;
  lineCount: number;
  inboxCount: number;
}

// Two jobs for one run can both be fetched. The row decides which of them drives it.
// A run that has left its command hears from its children wherever it is now: nobody may fetch from the old lane again.
const CLAIM = `
  UPDATE "Run" r SET job = fetched.job, epoch = r.epoch + 1, worker = $4,
    "replyLane" = CASE WHEN r."replyLane" IS NOT NULL THEN nullif($5::int, ${SHARED_LANE}) END
  FROM unnest($1::text[], $2::uuid[]) AS fetched (id, job)
  WHERE r.id = ANY($1::text[]) AND r.id = fetched.id AND r.job IS NULL AND r."wakeAt" IS NOT NULL
    AND (r.sealed IS NULL OR $3::boolean)
  RETURNING r.id, r.job, r.epoch, r."snapshotHash", r.trigger, r.inputs, r.sealed, r."eventCount", r."lineCount", r."inboxCount",
    r."triggerData", r.environment, r.chain, r."parentId", r."parentStep", r.depth, r."workspaceOf", r.slot, r."slotState",
    r."runsOn"`;

export function claimRuns({ database, key, lane }: Store, jobs: Job[], worker?: string): Promise<ClaimedRow[]> {
  return database.query(
    CLAIM,
    [jobs.map((job) => job.runId), jobs.map((job) => job.id), !key.mismatch, worker ?? null, lane],
    'claim',
  );
}

/** Read after the claim, when nobody else can add to the run. */
export async function loadClaimed(
  { database, key }: Store,
  snapshots: Snapshots,
  row: ClaimedRow,
): Promise<{ run: StoredRun; claim: Claim }> {
  const { id, epoch, eventCount, lineCount, trigger } = row;
  const chunks =
    eventCount === 0
      ? []
      : await database.query<{ body: string }>('SELECT body FROM "EventChunk" WHERE "runId" = $1 ORDER BY "endEvent"', [
          id,
        ]);
  const stepLines =
    lineCount === 0
      ? []
      : await database.query<{ step: string; lines: number }>(
          'SELECT step, max("stepEndLine") AS lines FROM "LogChunk" WHERE "runId" = $1 GROUP BY step',
          [id],
        );
  const snapshot = await snapshots.load(row.snapshotHash);
  const log = { lines: lineCount, steps: new Map(stepLines.map(({ step, lines }) => [step, lines])) };
  return {
    claim: { id, routine: snapshot.routine.name, epoch, eventCount, log, hasConcurrency: row.slot !== null },
    run: {
      id,
      trigger,
      triggerData: row.triggerData === null ? undefined : JSON.parse(row.triggerData),
      environment: row.environment,
      chain: row.chain,
      parentId: row.parentId ?? undefined,
      parentStep: row.parentStep ?? undefined,
      depth: row.depth,
      workspaceOf: row.workspaceOf ?? undefined,
      runsOn: unpackLabels(row.runsOn),
      lacksSlot: row.slot !== null && row.slotState !== 'held',
      snapshot,
      inputs: JSON.parse(row.inputs),
      vault: row.sealed === null ? undefined : JSON.parse(key.unseal(row.sealed, id)),
      events: await unpackEvents(
        database,
        id,
        chunks.map(({ body }) => body),
      ),
    },
  };
}
