import type { Sql } from '@/server/platform/database/database';
import type { Project } from '@/server/project/project';
import { scheduleOf } from './cursor';

// Only guesses tell of a rename on disk. A wrong one pauses a schedule, which its page shows and one click undoes.

interface Orphan {
  id: number;
  /** Null once its removal has been seen. */
  definition: string | null;
  /** Of its newest version, as JSON. */
  text: string | null;
}

const ORPHANS = `
  SELECT r.id, s.definition, v.text FROM "Schedule" s JOIN "Routine" r ON r.id = s."routineId"
  LEFT JOIN "RoutineVersion" v ON v."routineId" = r.id AND v.number = r.latest
  WHERE s."pausedAt" IS NOT NULL AND r.name <> ALL($1::text[])`;

const COPY_PAUSE = `
  UPDATE "Schedule" s SET "pausedAt" = old."pausedAt", "pausedBy" = old."pausedBy" FROM "Schedule" old
  WHERE s."routineId" = $1 AND s."pausedAt" IS NULL AND old."routineId" = $2`;

/** The paused schedules whose file is gone. */
export function pausedOrphans(sql: Sql, { routines }: Project): Promise<Orphan[]> {
  return sql.query<Orphan>(ORPHANS, [[...routines.keys()]]);
}

const withoutName = (text: string): string => text.replace(/^\uFEFF?name:.*$/m, '').trim();

/** Pauses a schedule that has just appeared, if an orphan with its times has just gone, or one had its text. */
export async function inheritPause(
  sql: Sql,
  { id, name }: { id: number; name: string },
  project: Project,
  orphans: Orphan[],
): Promise<void> {
  const file = project.routines.get(name);
  const schedule = file?.routine?.schedule;
  if (!file || !schedule) return;
  const former = orphans.find((orphan) => {
    const { cron, timezone } = scheduleOf(orphan) ?? {};
    if (cron === schedule.cron && timezone === schedule.timezone) return true;
    return orphan.text !== null && withoutName(JSON.parse(orphan.text)) === withoutName(file.source);
  });
  if (former) await sql.query(COPY_PAUSE, [id, former.id]);
}
