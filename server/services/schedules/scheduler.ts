import { inMilliseconds } from '@/server/platform/database/times';
import { repeat } from '@/server/platform/repeat';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { liveProject } from '../publishing/live';
import { fireTicks } from './fire';
import { syncSchedules } from './sync';

/** Timers stand still while a machine sleeps, and a notice can be lost. */
const LOOK_AGAIN_MS = 30_000;
const RETRY_MS = 5_000;

// Two index probes, however many schedules there are.
const NEXT_WORK = `
  SELECT ${inMilliseconds(`least(
    (SELECT min("nextAt") FROM "Schedule"),
    (SELECT 'epoch'::timestamp FROM "Tick" WHERE outcome = 'starting' LIMIT 1))`)} AS at`;

/** Fires the project's schedules, with one timer for them all. Every server runs one; the rows keep them in step. */
export function startScheduler(app: App): { stop(): Promise<void> } {
  const { clock } = app.engine;
  let synced: Project | undefined;
  let mayHaveChanged = true;
  let callOff = (): void => {};

  async function nextWork(): Promise<number> {
    const [next] = await app.database.query<{ at: number | null }>(NEXT_WORK, [], 'next tick');
    return next?.at ?? Number.POSITIVE_INFINITY;
  }

  async function work(): Promise<number> {
    let next = await nextWork();
    // Before a tick the folder is read in any case, as the watcher may not have reported a change yet.
    if (mayHaveChanged || next <= clock.now()) {
      mayHaveChanged = false;
      const project = await liveProject(app);
      if (project !== synced) await syncSchedules(app, project);
      synced = project;
      next = await nextWork();
    }
    if (next > clock.now()) return next;
    await fireTicks(app);
    return nextWork();
  }

  const repeater = repeat('fire the schedules', LOOK_AGAIN_MS, async () => {
    callOff();
    try {
      callOff = clock.wakeAt(await work(), repeater.poke);
    } catch (error) {
      mayHaveChanged = true;
      callOff = clock.wakeAt(clock.now() + RETRY_MS, repeater.poke);
      throw error;
    }
  });
  const unsubscribe = app.bus.subscribe(({ type }) => {
    if (type === 'project') mayHaveChanged = true;
    if (type === 'project' || type === 'gap') repeater.poke();
  });
  repeater.poke();

  return {
    async stop() {
      unsubscribe();
      await repeater.stop();
      callOff();
    },
  };
}
