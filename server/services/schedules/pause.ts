import type { ScheduleReport } from '@/lib/schedule/tick';
import { timestamp } from '@/server/platform/database/times';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { advance, lockSchedule } from './cursor';
import { describeSchedule } from './reports';

/** Asking for the state that it already has changes nothing. */
export async function setPaused(app: App, actor: Actor, routine: string, isPaused: boolean): Promise<ScheduleReport> {
  await describeSchedule(app, routine);
  await app.database.transaction(async (sql) => {
    const row = await lockSchedule(sql, routine);
    if ((row.pausedAt !== null) === isPaused) return;
    const now = app.engine.clock.now();
    // With no server, the ticks of the pause are not recorded yet, and the next one would catch up on them.
    if (!isPaused) await advance(sql, row, now);
    await sql.query(`UPDATE "Schedule" SET "pausedAt" = $2::text::timestamp, "pausedBy" = $3 WHERE "routineId" = $1`, [
      row.id,
      ...(isPaused ? [timestamp(now), actor.name] : [null, null]),
    ]);
    await audit({ database: sql }, actor, {
      action: isPaused ? 'schedule.paused' : 'schedule.resumed',
      subject: routine,
    });
  });
  app.bus.publish({ type: 'schedules' });
  return describeSchedule(app, routine);
}
