import type { TickReason } from '@/lib/schedule/tick';
import { inMilliseconds, timestamp } from '@/server/platform/database/times';
import type { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { liveProject } from '../publishing/live';
import { startUnattended } from '../runs/start-unattended';
import { advance, SCHEDULE_ROWS, type ScheduleRow, scheduleOf } from './cursor';

/** A transaction holds the embedded database's one connection, so it stays short. */
const SCHEDULES_IN_TRANSACTION = 20;
const MAX_DETAIL = 2_000;

const DUE = `${SCHEDULE_ROWS} WHERE s."nextAt" <= $1::text::timestamp ORDER BY r.id LIMIT ${SCHEDULES_IN_TRANSACTION} FOR UPDATE OF s`;

const STARTING = `
  SELECT r.id, r.name, s.definition, ${inMilliseconds('t.at')} AS at, t.reason
  FROM "Tick" t JOIN "Schedule" s USING ("routineId") JOIN "Routine" r ON r.id = t."routineId"
  WHERE t.outcome = 'starting' ORDER BY t.at`;

const THE_TICK = `"routineId" = $1 AND at = $2::text::timestamp`;

interface StartingTick extends Pick<ScheduleRow, 'id' | 'name' | 'definition'> {
  at: number;
  reason: TickReason | null;
}

/** Records every tick that has come, and starts the runs: also those that a server took and did not live to start. */
export async function fireTicks(app: App): Promise<void> {
  const { database, engine, bus } = app;
  for (let isDone = false; !isDone; ) {
    isDone = await database.transaction(async (sql) => {
      const now = engine.clock.now();
      const rows = await sql.query<ScheduleRow>(DUE, [timestamp(now)]);
      for (const row of rows) await advance(sql, row, now);
      return rows.length < SCHEDULES_IN_TRANSACTION;
    });
  }

  // Routines start side by side, and the ticks of each in their order.
  const lines = new Map<number, Promise<void>>();
  for (const tick of await database.query<StartingTick>(STARTING, [])) {
    lines.set(
      tick.id,
      (lines.get(tick.id) ?? Promise.resolve()).then(() => start(app, tick)),
    );
  }
  const results = await Promise.allSettled(lines.values());
  bus.publish({ type: 'schedules' });
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

async function start(app: App, tick: StartingTick): Promise<void> {
  const schedule = scheduleOf(tick);
  const at = new Date(tick.at).toISOString();
  const skip = (reason: TickReason, detail?: string) =>
    app.database.query(
      `UPDATE "Tick" SET outcome = 'skipped', reason = $3, detail = $4 WHERE ${THE_TICK} AND outcome = 'starting'`,
      [tick.id, at, reason, detail?.slice(0, MAX_DETAIL).replaceAll('\0', '').toWellFormed() ?? null],
    );
  const started =
    schedule &&
    (await startUnattended(app, {
      routine: tick.name,
      trigger: 'schedule',
      idempotencyKey: at,
      inputs: schedule.inputs,
      triggerData: { scheduled_at: at, cron: schedule.cron, timezone: schedule.timezone },
    }));
  if (!started) await skip('removed');
  else if (started.refusal) await skip(await reasonFor(app, tick.name, started.refusal), started.refusal.message);
  else {
    // Whatever another server wrote: the run exists.
    await app.database.query(
      `UPDATE "Tick" SET outcome = 'ran', reason = $3, detail = NULL, "runId" = $4 WHERE ${THE_TICK}`,
      [tick.id, at, tick.reason, started.runId],
    );
  }
}

async function reasonFor(app: App, name: string, refusal: UserError): Promise<TickReason> {
  if (refusal.kind === 'not-found') return 'removed';
  const isSound = (await liveProject(app)).routines.get(name)?.routine && refusal.problems.length === 0;
  return isSound ? 'setup' : 'errors';
}
