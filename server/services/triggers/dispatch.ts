import { formatDuration } from '@/lib/duration';
import type { JsonObject } from '@/lib/json';
import type { Verdict } from '@/lib/triggers/delivery';
import { MAX_AGE_HOURS, type TriggerSource } from '@/lib/triggers/trigger';
import { refusalToReach } from '@/server/engine/events/reach';
import { eventOf } from '@/server/engine/events/stored-stream';
import { repeat } from '@/server/platform/repeat';
import type { Project, RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { liveProject } from '../publishing/live';
import { type Lineage, lineageOf, stopLoop } from './chain';
import { recordDelivery } from './deliveries';
import { fire } from './fire';

const POLL_MS = 2_000;
const BATCH = 50;

/** An event, or a run's end. */
interface Cause {
  type: 'event' | 'routine';
  key: string;
  subject: string;
  sourceId: string;
  at: Date;
  /** The run that it came from. */
  runId: string | null;
  /** Who sent the event. They count as the starter, who cannot approve the run. */
  actor?: string;
  hears(trigger: TriggerSource): boolean;
  data(): Promise<JsonObject>;
}

export function isWatched({ routines }: Project, name: string): boolean {
  for (const { listing } of routines.values()) {
    if (listing?.triggers.some((trigger) => trigger.type === 'routine' && trigger.name === name)) return true;
  }
  return false;
}

export function watchedIn({ routines }: Project): string[] {
  const triggers = [...routines.values()].flatMap(({ listing }) => listing?.triggers ?? []);
  return triggers.flatMap((trigger) => (trigger.type === 'routine' ? trigger.name : []));
}

/**
 * Shows each event and each run's end to the triggers. A row stays pending until that is done, and every start has a
 * key, so a crash loses nothing, and two servers that take the same row start one run.
 */
export function dispatchTriggers(app: App): { stop(): Promise<void> } {
  const { prisma } = app.database;
  const dispatcher = repeat('start the routines that events trigger', POLL_MS, async () => {
    const events = await prisma.streamEvent.findMany({
      where: { isPending: true },
      orderBy: { number: 'asc' },
      take: BATCH,
    });
    const ends = await prisma.runEnd.findMany({ orderBy: { endedAt: 'asc' }, take: BATCH });
    if (events.length + ends.length === 0) return;
    const project = await liveProject(app);
    for (const row of events) {
      const { payload, ...event } = eventOf(row);
      await show(app, project, {
        type: 'event',
        key: row.id,
        subject: row.name,
        sourceId: row.id,
        at: row.createdAt,
        runId: row.runId,
        actor: row.actor ?? undefined,
        hears: (trigger) => trigger.type === 'event' && trigger.name === row.name,
        data: async () => ({ event, body: payload }),
      });
    }
    await prisma.streamEvent.updateMany({
      where: { id: { in: events.map(({ id }) => id) } },
      data: { isPending: false },
    });

    for (const { runId, endEvent, status, error, endedAt } of ends) {
      const run = await prisma.run.findUnique({ where: { id: runId }, select: { routine: true } });
      const routine = run?.routine ?? '';
      await show(app, project, {
        type: 'routine',
        key: `${runId} ${endEvent}`,
        subject: `${routine} ${status}`,
        sourceId: runId,
        at: endedAt,
        runId,
        hears: (trigger) => trigger.type === 'routine' && trigger.name === routine && trigger.statuses.includes(status),
        async data() {
          const outputs = (await app.readRun(runId))?.state.outputs ?? {};
          return { body: { routine, run_id: runId, status, outputs, error: JSON.parse(error ?? 'null') } };
        },
      });
      await prisma.runEnd.deleteMany({ where: { runId, endEvent } });
    }
    if (events.length === BATCH || ends.length === BATCH) dispatcher.poke();
  });
  const unsubscribe = app.bus.subscribe(({ type }) => {
    if (type === 'events' || type === 'gap') dispatcher.poke();
  });
  dispatcher.poke();
  return {
    stop() {
      unsubscribe();
      return dispatcher.stop();
    },
  };
}

async function show(app: App, project: Project, cause: Cause): Promise<void> {
  const listeners = [...project.routines.values()].filter(({ listing }) => listing?.triggers.some(cause.hears));
  if (listeners.length === 0) return;
  const lineage = cause.runId ? await lineageOf(app, cause.runId) : { chain: [], origin: cause.sourceId };
  const data = { ...(await cause.data()), ...lineage };
  const { type, key, subject, sourceId, runId } = cause;
  const select = { isDraft: true, environment: true };
  const source = runId && (await app.database.prisma.run.findUnique({ where: { id: runId }, select }));
  for (const file of listeners) {
    const reason = source && refusalToReach(source, file.routine?.environment);
    const verdict: Verdict = reason ? { outcome: 'filtered', reason } : await offer(app, project, file, cause, data);
    await recordDelivery(app, {
      ...{ routine: file.name, type, key, subject, sourceId, data, ...verdict },
      // This cause was taken up before, by a server that may have died before it could say so.
      outcome: verdict.run ? 'started' : verdict.outcome,
      loopOf: verdict.run && data.chain.includes(file.name) ? data.origin : undefined,
    });
  }
}

function offer(
  app: App,
  project: Project,
  file: RoutineFile,
  cause: Cause,
  data: JsonObject & Lineage,
): Promise<Verdict> {
  const { type, key, actor, hears } = cause;
  const veto = async () => staleness(cause.at) ?? stopLoop(app, file.name, data);
  return fire(app, project, file, { type, key, data, actor, hears, veto, chain: Math.max(1, data.chain.length) });
}

function staleness(at: Date): Verdict | undefined {
  const age = Date.now() - at.getTime();
  if (age <= MAX_AGE_HOURS * 3_600_000) return undefined;
  return {
    outcome: 'stale',
    reason: `A server first saw it ${formatDuration(age)} later. After ${MAX_AGE_HOURS} hours it starts nothing.`,
  };
}
