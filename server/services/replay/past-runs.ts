import type { PastRun } from '@/lib/replay/past-run';
import type { App } from '../app';
import { foundRun } from '../runs/records';

export async function readPastRun(app: App, id: string): Promise<PastRun> {
  const { origin, inputs, state } = foundRun(id, await app.readRun(id));
  const select = { triggerData: true, snapshotHash: true };
  const row = foundRun(id, await app.database.prisma.run.findUnique({ where: { id }, select }));
  const snapshot = await app.snapshots.load(row.snapshotHash);
  const { created_at: createdAt, version = null, environment, trigger } = origin;
  const triggerData = row.triggerData ? JSON.parse(row.triggerData) : undefined;
  return { id, createdAt, version, environment, trigger, triggerData, inputs, snapshot, state, children: new Map() };
}

/** With the runs that it called, at any depth. */
export async function readFamily(app: App, id: string): Promise<PastRun> {
  const past = await readPastRun(app, id);
  for (const { attempts } of past.state.steps.values()) {
    const child = attempts.at(-1)?.child;
    // A run that was cancelled may have named a child that was never made.
    if (child && child.status !== 'queued') past.children.set(child.id, await readFamily(app, child.id));
  }
  return past;
}

/** Newest first. A run of a draft is not a real one, and a cancelled one tells nothing about the routine. */
export async function lastRunsOf({ database }: App, routine: string, count: number): Promise<string[]> {
  const rows = await database.prisma.run.findMany({
    where: { routine, isDraft: false, status: { in: ['succeeded', 'failed'] } },
    select: { id: true },
    orderBy: { id: 'desc' },
    take: count,
  });
  return rows.map(({ id }) => id);
}
