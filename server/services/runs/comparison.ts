import { type ComparedRun, compareRuns, type RunComparison } from '@/lib/run/compare';
import { fileSteps } from '@/lib/run/elements';
import { hasEnded } from '@/lib/run/status';
import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { foundRun, reportOf } from './records';

/** Without `a`, it is the last run of the same routine that succeeded before `b`, or else the last before it. */
export async function readComparison(app: App, { a, b }: { a?: string; b: string }): Promise<RunComparison> {
  const second = await readCompared(app, b);
  return compareRuns(await readCompared(app, a ?? (await runBefore(app, second.report))), second);
}

async function readCompared(app: App, id: string): Promise<ComparedRun> {
  const record = foundRun(id, await app.readRun(id));
  const ended = fileSteps(record.state).filter(({ status }) => hasEnded(status));
  const order = ended.sort((x, y) => x.changedAt - y.changedAt).map(({ definition }) => definition.id);
  const row = await app.database.prisma.run.findUnique({ where: { id }, select: { snapshotHash: true } });
  return { report: reportOf(record), order, source: (await app.snapshots.load(foundRun(id, row).snapshotHash)).source };
}

const RUNS_LOOKED_AT = 1_000;

async function runBefore({ database }: App, { id, routine }: { id: string; routine: string }): Promise<string> {
  const earlier = await database.prisma.run.findMany({
    where: { routine, id: { lt: id } },
    orderBy: { id: 'desc' },
    take: RUNS_LOOKED_AT,
    select: { id: true, status: true },
  });
  const chosen = earlier.find(({ status }) => status === 'succeeded') ?? earlier[0];
  if (chosen) return chosen.id;
  throw new UserError('not-found', `Run ${id} is the first of "${routine}". Name another run to compare it with.`);
}
