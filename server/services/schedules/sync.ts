import type { Sql } from '@/server/platform/database/database';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { asOnlyWriter } from '../files/ledger';
import { readLiveProject } from '../publishing/live';
import { advance, cursorAfter, lockSchedule, SCHEDULE_ROWS, type ScheduleRow, scheduleOf } from './cursor';
import { inheritPause, pausedOrphans } from './renames';

/** The routines whose stored schedule is not that of their file. One with errors keeps the schedule that it had. */
async function outOfStep(sql: Sql, { routines }: Project): Promise<string[]> {
  const rows = await sql.query<ScheduleRow>(`${SCHEDULE_ROWS} WHERE s.definition IS NOT NULL ORDER BY r.id`, []);
  const stored = new Map(rows.map(({ name, definition }) => [name, definition]));
  return [...new Set([...stored.keys(), ...routines.keys()])].filter((name) => {
    const file = routines.get(name);
    return !file || (file.routine && JSON.stringify(file.routine.schedule) !== stored.get(name));
  });
}

/** Stores the schedules of the project's files. New times count from now, so they never fire for the past. */
export async function syncSchedules(app: App, seen: Project): Promise<void> {
  if ((await outOfStep(app.database, seen)).length === 0) return;
  await asOnlyWriter(app.database, async (sql) => {
    // Read again under the lock, since a rename changes the rows and the folder one after the other.
    const project = await readLiveProject(app, sql, await app.project());
    const orphans = await pausedOrphans(sql, project);
    for (const name of await outOfStep(sql, project)) {
      const row = await lockSchedule(sql, name);
      const [before, after] = [scheduleOf(row), project.routines.get(name)?.routine?.schedule];
      if (!before) await inheritPause(sql, row, project, orphans);
      const definition = after ? JSON.stringify(after) : null;
      if (before?.cron !== after?.cron || before?.timezone !== after?.timezone) {
        const now = app.engine.clock.now();
        await advance(sql, row, now, { catchUp: 'none', hindrance: after ? undefined : 'removed' });
        const cursor = cursorAfter(after, now);
        await sql.query(`UPDATE "Schedule" SET "nextAt" = $2::text::timestamp WHERE "routineId" = $1`, [
          row.id,
          cursor,
        ]);
      }
      await sql.query(`UPDATE "Schedule" SET definition = $2 WHERE "routineId" = $1`, [row.id, definition]);
    }
  });
  app.bus.publish({ type: 'schedules' });
}
