import { planResume } from '@/lib/run/resume';
import { hasEnded } from '@/lib/run/status';
import { rootOf } from '@/server/engine/children/database';
import { deliver } from '@/server/engine/store/inbox';
import { UserError } from '@/server/platform/errors';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { assertKeyFits } from '../secrets/store';
import { freshCredentials } from '../secrets/supply';
import { untieIfAbandoned } from '../workers/placement';
import { foundRun, type RunRecord } from './records';
import { assertMayStart } from './start';

export async function cancelRun(app: App, actor: Actor, id: string): Promise<void> {
  const { status, routine } = (await readControllable(app, id)).state;
  if (hasEnded(status)) throw new UserError('conflict', `Run ${id} has already ended: it is ${status}.`);
  const deed = { action: 'run.cancelled', subject: id, detail: { routine: routine.name } } as const;
  await deliver(app, id, { type: 'cancel', by: actor.name }, (database) => audit({ database }, actor, deed));
  app.worker.adopt(id);
}

/** An expired token is a common reason to resume, so the run takes its secrets afresh where it can. */
export async function resumeRun(
  app: App,
  actor: Actor,
  { id, from, ...given }: { id: string; from: string[] } & Partial<Credentials>,
): Promise<void> {
  const project = await app.project();
  assertMayStart(app, project, actor, given);
  const { state, needsKey } = await readControllable(app, id);
  const { refusal } = planResume(state, from);
  if (refusal !== undefined) {
    // The rows of a run whose process was killed still say that it is running.
    const mayBeCutOff = from.some((step) => state.steps.get(step)?.status === 'running');
    const hint = mayBeCutOff ? ' If its process was killed, first resume it with no step named.' : '';
    throw new UserError('conflict', refusal + hint);
  }
  const credentials = needsKey
    ? await freshCredentials(app, project, { id, routine: state.routine }, actor, given)
    : undefined;
  await untieIfAbandoned(app, id);
  const deed = { action: 'run.resumed', subject: id, detail: { routine: state.routine.name, from } } as const;
  await deliver(app, id, { type: 'resume', from, by: actor.name, credentials }, (database) =>
    audit({ database }, actor, deed),
  );
  app.worker.adopt(id);
}

/** The run at the top of this one's family, or itself. */
export function rootRunOf({ database }: App, id: string): Promise<string> {
  return rootOf(database, id);
}

export async function readControllable(app: App, id: string): Promise<RunRecord> {
  const record = foundRun(id, await app.readRun(id));
  if (record.needsKey) assertKeyFits(app);
  return record;
}
