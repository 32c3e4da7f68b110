import { didYouMean } from '@/lib/routine/suggest';
import { nextTicks } from '@/lib/schedule/cron';
import type { ScheduleReport, TickReport } from '@/lib/schedule/tick';
import { cronInWords } from '@/lib/schedule/words';
import { inIso } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { findRoutine } from '../launch/find-routine';
import { liveProject } from '../publishing/live';
import { scheduleOf } from './cursor';

const NEXT_TIMES = 5;

const TICKS = `
  SELECT ${inIso('t.at')} AS at, ${inIso('t.until')} AS until, t.outcome, t.reason, t.detail, run.id AS run_id, run.status AS run_status
  FROM "Tick" t LEFT JOIN "Run" run ON run.id = t."runId"`;

const STATES = `
  SELECT r.name, s.definition, ${inIso('s."pausedAt"')} AS "pausedAt", s."pausedBy",
    (SELECT row_to_json(last) FROM (${TICKS} WHERE t."routineId" = r.id ORDER BY t.at DESC LIMIT 1) last) AS "lastTick"
  FROM "Schedule" s JOIN "Routine" r ON r.id = s."routineId" WHERE $1::text IS NULL OR r.name = $1`;

interface State {
  name: string;
  definition: string | null;
  pausedAt: string | null;
  pausedBy: string;
  lastTick: TickReport | null;
}

/** By name. They are read from the files, so they are there before any server has seen them. */
export async function listSchedules(app: App, only?: string): Promise<ScheduleReport[]> {
  const { routines } = await liveProject(app);
  const states = new Map((await app.database.query<State>(STATES, [only ?? null])).map((state) => [state.name, state]));
  const now = app.engine.clock.now();
  const files = [...routines.values()].filter(({ name }) => name === (only ?? name));
  return files
    .sort((a, b) => a.name.localeCompare(b.name))
    .flatMap(({ name, routine }) => {
      const state = states.get(name);
      const schedule = routine ? routine.schedule : state && scheduleOf(state);
      if (!schedule) return [];
      return {
        routine: name,
        cron: schedule.cron,
        timezone: schedule.timezone,
        overlap: schedule.overlap,
        catch_up: schedule.catchUp,
        words: cronInWords(schedule.cron),
        next: nextTicks(schedule, now, NEXT_TIMES).map((at) => new Date(at).toISOString()),
        paused: state?.pausedAt ? { at: state.pausedAt, by: state.pausedBy } : null,
        has_errors: !routine,
        last_tick: state?.lastTick ?? null,
      };
    });
}

export async function describeSchedule(app: App, name: string): Promise<ScheduleReport> {
  const [found] = await listSchedules(app, name);
  if (found) return found;
  const { file, routine } = findRoutine(await liveProject(app), { name });
  const scheduled = (await listSchedules(app)).map((other) => other.routine);
  const advice = routine
    ? didYouMean(name, scheduled) || ` Add "schedule" to ${file}.`
    : ` ${file} has errors: mend them first.`;
  throw new UserError('not-found', `The routine "${name}" has no schedule.${advice}`);
}

/** Newest first. The record stays when the schedule is taken out of the file, or the file is deleted. */
export async function listTicks(
  app: App,
  { routine, cursor, limit }: { routine: string; cursor?: string; limit: number },
): Promise<{ items: TickReport[]; next_cursor: string | null }> {
  const rows = await app.database.query<TickReport>(
    `${TICKS} WHERE t."routineId" = (SELECT id FROM "Routine" WHERE name = $1) AND t.at < $2::text::timestamp
     ORDER BY t.at DESC LIMIT $3`,
    [routine, cursor ?? 'infinity', limit + 1],
  );
  if (rows.length === 0 && !cursor) await describeSchedule(app, routine);
  const items = rows.slice(0, limit);
  return { items, next_cursor: rows.length > limit ? (items.at(-1)?.at ?? null) : null };
}
