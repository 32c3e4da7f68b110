import type { Plan } from '@/lib/plan/plan';
import type { Actor, App } from '../app';
import { checkLaunch, type LaunchRequest } from '../launch/launch';
import { liveProject } from '../publishing/live';
import { definitionsFor, type Wanted } from '../publishing/start';
import { assertMayStart } from '../runs/start';
import { supplyForPlan } from '../secrets/supply';
import type { PastRuns } from './constraints';
import { makePlan } from './plan';

const PAST_RUNS = 20;

/** The plan of what `startRun` would start for this actor, with the stored secrets and the past runs. It only reads. */
export async function planRun(
  app: App,
  actor: Actor,
  request: LaunchRequest & { routine: Wanted; trigger: string },
): Promise<Plan> {
  const live = await liveProject(app);
  assertMayStart(app, live, actor, request);
  const { project, file } = await definitionsFor(app, request.routine, live, { onlyReads: true });
  const launch = checkLaunch(project, file, request);
  const { credentials, withheld, refusal } = await supplyForPlan(app, project, launch, request, actor);
  return makePlan(project, launch, {
    engine: app.engine,
    env: app.settings.env,
    trigger: request.trigger,
    credentials,
    withheld,
    refusals: refusal ? [refusal] : [],
    past: await pastRuns(app, file.name),
  });
}

async function pastRuns({ database }: App, routine: string): Promise<PastRuns> {
  const runs = await database.prisma.run.findMany({
    where: { routine, status: 'succeeded' },
    orderBy: { id: 'desc' },
    take: PAST_RUNS,
    select: { costUsd: true, startedAt: true, endedAt: true },
  });
  return {
    costsUsd: runs.flatMap(({ costUsd }) => costUsd ?? []),
    durationsMs: runs.flatMap(({ startedAt, endedAt }) => (startedAt && endedAt ? +endedAt - +startedAt : [])),
  };
}
