import { hasRole } from '@/lib/roles';
import type { RunReport } from '@/lib/run/report';
import { isSettled } from '@/lib/run/status';
import { newRunId } from '@/server/engine/run-id';
import { UserError } from '@/server/platform/errors';
import type { Project } from '@/server/project/project';
import { SHARED_LANE } from '@/server/queue/queue';
import type { Actor, App } from '../app';
import { serverSecret } from '../launch/credentials';
import type { LaunchRequest } from '../launch/launch';
import { liveProject } from '../publishing/live';
import { definitionsFor, type Wanted } from '../publishing/start';
import { launchWithSecrets } from '../secrets/supply';
import { assertDrivable } from '../workers/placement';
import { assertUploadsExist } from './artifacts';
import { type AgentCalled, idempotencyOf, runStartedBy } from './idempotency';
import { foundRun, reportOf } from './records';
import { watchRun } from './watch';

export interface StartRequest extends LaunchRequest {
  routine: Wanted;
  trigger: string;
  idempotencyKey?: string;
  /** The caller will not stay, so a server has to drive the run. */
  detach?: boolean;
  /** The server wrote the routine around this agent, which the caller may call. No procedure takes it as input. */
  agentCall?: AgentCalled;
}

/** Returns the run's id: `id`, or that of the run which the idempotency key already started. */
export async function startRun(app: App, actor: Actor, request: StartRequest, id = newRunId()): Promise<string> {
  const live = await liveProject(app);
  assertMayStart(app, live, actor, request);
  // Before the routine is looked at, since it may have changed or gone since the first request.
  const replayed = await runStartedBy(app, actor, request);
  if (replayed) return replayed;

  const { project, file } = await definitionsFor(app, request.routine, live);
  const launch = await launchWithSecrets(app, project, file, request, actor);
  if (launch.snapshot.routine.artifacts) await assertUploadsExist(app, launch.snapshot.routine, launch.inputs);
  await assertDrivable(app, launch.snapshot.routine, request.detach);

  const { trigger, detach } = request;
  const lane = detach ? SHARED_LANE : app.lane;
  if (!(await app.createRun({ id, ...launch, ...idempotencyOf(actor, request), actor: actor.name, trigger, lane }))) {
    return foundRun(id, await runStartedBy(app, actor, request));
  }
  if (!detach) app.worker.adopt(id);
  return id;
}

export function assertMayStart(
  app: App,
  project: Project,
  actor: Actor,
  { routine, secrets = {}, provider, agentCall }: Partial<StartRequest>,
): void {
  if (hasRole(actor.role, 'author')) return;
  const replaced = Object.keys(secrets).find((name) => serverSecret(project, name, app.settings.env) !== undefined);
  const deed =
    (routine && !agentCall && !('name' in routine) && 'Running a routine that is not in the project') ||
    (routine && 'version' in routine && 'Running a draft or an earlier version') ||
    (provider && 'Choosing the model provider') ||
    (replaced && `Replacing the server's secret ${replaced}`);
  if (deed) throw new UserError('forbidden', `${deed} needs the role "author", and you have "${actor.role}".`);
}

/** Starts a run and reports on it, at once or when it has ended or is parked. */
export async function executeRun(
  app: App,
  actor: Actor,
  request: StartRequest & { wait: boolean },
  signal: AbortSignal | undefined,
): Promise<RunReport> {
  const newId = newRunId();
  // From before the start, so that a short run cannot end unseen.
  let watch = watchRun(app.bus, newId, isSettled);
  try {
    const id = await startRun(app, actor, request, newId);
    if (id !== newId) {
      watch.close();
      watch = watchRun(app.bus, id, isSettled);
    } else if (request.wait) {
      await watch.next();
    }
    for (;;) {
      const record = foundRun(id, await app.readRun(id));
      if (!request.wait || isSettled(record.state.status) || signal?.aborted) return reportOf(record);
      await watch.next();
    }
  } finally {
    watch.close();
  }
}
