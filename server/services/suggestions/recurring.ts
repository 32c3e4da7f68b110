import { TOO_OFTEN } from '@/lib/analytics/report';
import { DAY_MS } from '@/lib/duration';
import type { Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';
import { queryArrays } from '../healing/block-rows';

const RECENT_RUNS = 50;
const LEAST_RUNS = 10;
const LEAST_HEALED = Math.floor(LEAST_RUNS * TOO_OFTEN) + 1;
/** Telling whether failures keep to certain hours takes more runs than telling that they recur. */
const RUNS_FOR_HOURS = 500;
const QUIET_AFTER_DISMISSAL_MS = 30 * DAY_MS;

type HealName = [step: string, errorType: string, action: string];
type EndedRun = [id: string, createdAt: number, cures: [...HealName, at: number][] | null];

export interface Recurring {
  /** Of its review. Everybody who finds this recurrence arrives at the same one. */
  id: string;
  routine: string;
  heal: HealName;
  runs: number;
  /** The recent runs that needed the heal, newest first. */
  healed: string[];
  failedAt: number[];
  passedAt: number[];
}

/** Those of the routines, and of the runs' routines, whose latest runs healed often enough for a closer look. */
export async function routinesThatHeal(sql: Sql, routines: string[], runIds: string[]): Promise<string[]> {
  const rows = await sql.query<{ name: string }>(
    `SELECT name FROM (SELECT unnest($1::text[]) UNION SELECT routine FROM "Run" WHERE id = ANY($2::text[])) names (name)
     WHERE (SELECT count(*) FROM (SELECT "healCount" FROM "Run" WHERE routine = name ORDER BY id DESC LIMIT $3) latest
            WHERE "healCount" > 0) >= $4`,
    [routines, runIds, 2 * RECENT_RUNS, LEAST_HEALED],
  );
  return rows.map(({ name }) => name);
}

// A heal counts when healing got its step through, even if that took another heal after it. An element counts under its step.
const CURES = `(
  SELECT json_agg(json_build_array(split_part(step, '[', 1), "errorType", action, round(date_part('epoch', at) * 1000)) ORDER BY at)
  FROM (SELECT *, bool_or(result = 'succeeded') OVER (PARTITION BY step) AS cured FROM "Heal" WHERE "runId" = r.id) h
  WHERE cured AND result <> 'none')`;

/** The heals of a routine for which a suggestion is due. */
export async function recurringHeals(sql: Sql, routine: string): Promise<Recurring[]> {
  const runs = await queryArrays<EndedRun>(
    sql,
    `id, round(date_part('epoch', "createdAt") * 1000), CASE WHEN "healCount" > 0 THEN ${CURES} END`,
    `(SELECT id, "createdAt", status, "healCount" FROM "Run" WHERE routine = $1 ORDER BY id DESC LIMIT $2) r
     WHERE status IN ('succeeded', 'failed') ORDER BY id DESC`,
    [routine, RUNS_FOR_HOURS],
  );
  const earlier = await queryArrays<[id: string, closedAt: number | null, outcome: string | null]>(
    sql,
    `id, date_part('epoch', "closedAt") * 1000, outcome`,
    `"Review" WHERE kind = 'suggestion' AND routine = $1 ORDER BY "createdAt" DESC`,
    [routine],
  );
  const cures = runs.slice(0, RECENT_RUNS).flatMap(([, , cures]) => cures ?? []);
  const names = new Map(cures.map(([step, type, action]) => [String([step, type, action]), [step, type, action]]));

  return [...names].flatMap(([key, heal]) => {
    const stem = `suggestion-${sha256(`${routine},${key}`).slice(0, 16)}-`;
    const own = earlier.filter(([id]) => id.startsWith(stem));
    const [, closedAt = 0, outcome] = own[0] ?? [];
    if (closedAt === null || (outcome === 'reject' && Date.now() - closedAt < QUIET_AFTER_DISMISSAL_MS)) return [];

    const since = runs
      .filter(([, createdAt]) => createdAt > closedAt)
      .map(([id, at, cures]) => ({ id, at, failedAt: cures?.find((cure) => String(cure.slice(0, 3)) === key)?.[3] }));
    const recent = since.slice(0, RECENT_RUNS);
    const healed = recent.filter(({ failedAt }) => failedAt !== undefined).map(({ id }) => id);
    if (recent.length < LEAST_RUNS || healed.length / recent.length <= TOO_OFTEN) return [];
    return {
      id: `${stem}${own.length + 1}`,
      routine,
      heal: heal as HealName,
      runs: recent.length,
      healed,
      failedAt: since.flatMap(({ failedAt }) => failedAt ?? []),
      passedAt: since.flatMap(({ at, failedAt }) => (failedAt === undefined ? at : [])),
    };
  });
}
