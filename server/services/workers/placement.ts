import type { Routine } from '@/lib/routine/model';
import { describeLabels, hasAll, isFolderLabel, namedLabels } from '@/lib/workers/labels';
import type { WorkerWait } from '@/lib/workers/worker';
import { dueAtOrBelow } from '@/server/engine/children/database';
import { packLabels, type RunsOn, unpackLabels } from '@/server/engine/store/routing';
import { UserError } from '@/server/platform/errors';
import { SHARED_LANE } from '@/server/queue/queue';
import type { App } from '../app';
import { isHeld } from '../runs/held';
import { foundRun } from '../runs/records';
import { canTake, readMembers } from './list';

/** Null unless the run, or one below it, could go on and no live worker can take it. */
export async function workerWaitOf(app: App, id: string): Promise<WorkerWait | null> {
  const { database, queue, lane } = app;
  const due = await dueAtOrBelow(database, id);
  if (due.length === 0) return null;
  const idle = await database.query<Pick<WorkerWait, 'run' | 'routine' | 'worker'> & { runsOn: RunsOn }>(
    `SELECT DISTINCT ON ("runsOn") id AS run, routine, worker, "runsOn" FROM "Run" r
     WHERE id = ANY($1::text[])
       AND NOT EXISTS (SELECT FROM (${queue.liveJobsSql(lane)}) live WHERE run_id = r.id AND (active OR lane < ${SHARED_LANE}))
     ORDER BY "runsOn", id`,
    [due],
  );
  const members = idle.length > 0 ? await readMembers(app) : [];
  for (const { runsOn, ...run } of idle) {
    const labels = unpackLabels(runsOn);
    if (!canTake(members, labels))
      return { ...run, labels: namedLabels(labels), needs_folder: labels.some(isFolderLabel) };
  }
  return null;
}

function rowOf({ database }: App, id: string) {
  return database.prisma.run.findUnique({ where: { id }, select: { worker: true, runsOn: true } });
}

export async function placementOf(app: App, id: string) {
  const { worker, runsOn } = foundRun(id, await rowOf(app, id));
  const is_held = await isHeld(app, id);
  const wait = is_held ? null : await workerWaitOf(app, id);
  return { worker, labels: namedLabels(unpackLabels(runsOn)), is_held, wait };
}

/** A resume lets a run leave the data folder of its worktree, if no live process has that folder. */
export async function untieIfAbandoned(app: App, id: string): Promise<void> {
  const labels = unpackLabels((await rowOf(app, id))?.runsOn ?? null);
  const folder = labels.find(isFolderLabel);
  if (!folder || app.labels.includes(folder)) return;
  if ((await readMembers(app)).some((member) => member.state !== 'lost' && member.labels.includes(folder))) return;
  const { run } = app.database.prisma;
  const family = await run.findMany({
    where: { OR: [{ id }, { workspaceOf: id }] },
    select: { id: true, runsOn: true },
  });
  for (const each of family) {
    await run.updateMany({
      where: { id: each.id },
      data: { runsOn: packLabels(namedLabels(unpackLabels(each.runsOn))) },
    });
  }
}

/** Refuses a command's run that nothing would ever drive. */
export async function assertDrivable(app: App, { name, runsOn = [] }: Routine, detach = false): Promise<void> {
  if (app.lane === SHARED_LANE) return;
  if (detach && (await readMembers(app)).every(({ state }) => state === 'lost')) {
    throw new UserError(
      'invalid',
      'No server or worker is running, so nothing would drive a detached run. Start "routinely serve", or leave out --detach.',
    );
  }
  if (app.database.embedded && !hasAll(app.labels, runsOn)) {
    throw new UserError(
      'invalid',
      `"${name}" needs a worker with ${describeLabels(runsOn)}, and none can open the embedded database beside this command. If this machine will do, set ROUTINELY_LABELS=${runsOn.join()}, or use --local.`,
    );
  }
}
