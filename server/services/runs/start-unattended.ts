import type { JsonObject } from '@/lib/json';
import type { RunCause } from '@/server/engine/run-context';
import { newRunId } from '@/server/engine/run-id';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { SHARED_LANE } from '@/server/queue/queue';
import type { App } from '../app';
import { definitionsFor } from '../publishing/start';
import { launchWithSecrets } from '../secrets/supply';

export interface UnattendedStart extends Pick<RunCause, 'trigger' | 'triggerData' | 'chain'> {
  routine: string;
  inputs: JsonObject;
  /** Names the tick, delivery or event. It counts for one routine and one type of trigger. */
  idempotencyKey: string;
  /** Whom the run is recorded under. By default, the type of its trigger. */
  actor?: string;
}

type StartKey = Pick<UnattendedStart, 'routine' | 'trigger' | 'idempotencyKey'>;

/** A refusal is final: the routine is gone or has errors, the inputs do not fit, or a secret or model is missing. */
export type StartOutcome = { runId: string; isNew: boolean; refusal?: undefined } | { refusal: UserError };

// A caller's keys are hashed from a list, so none of them can be one of these.
const storedKey = ({ routine, trigger, idempotencyKey }: StartKey): string =>
  sha256(JSON.stringify({ routine, trigger, idempotencyKey }));

/** The id of the run that a key has started, if it has. */
export async function runStartedFor({ database }: App, key: StartKey): Promise<string | undefined> {
  const where = { idempotencyKey: storedKey(key) };
  return (await database.prisma.run.findUnique({ where, select: { id: true } }))?.id;
}

/**
 * Starts a routine of the project with no caller: it has only this process's secrets, and a server drives it. However
 * often and wherever a key is sent, it starts one run. What is thrown, such as a lost connection, is worth another try.
 */
export async function startUnattended(app: App, start: UnattendedStart): Promise<StartOutcome> {
  const { routine, inputs, trigger, triggerData, chain, actor = trigger } = start;
  const id = newRunId();
  let refusal: UserError | undefined;
  try {
    const { project, file } = await definitionsFor(app, { name: routine });
    const launch = await launchWithSecrets(app, project, file, { inputs });
    const run = { id, ...launch, actor, trigger, triggerData, chain, idempotencyKey: storedKey(start) };
    if (await app.createRun({ ...run, lane: SHARED_LANE })) return { runId: id, isNew: true };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    refusal = error;
  }
  // Also after a refusal, since the routine may have broken after the key's first use.
  const runId = await runStartedFor(app, start);
  if (runId) return { runId, isNew: false };
  if (refusal) return { refusal };
  throw new Error(`The run of "${routine}" for ${start.idempotencyKey} was deleted while it was looked up.`);
}
