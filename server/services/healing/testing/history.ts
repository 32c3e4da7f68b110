import { runIdAt } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';

const DAY_MS = 86_400_000;
const RUNS_IN_INSERT = 20_000;
const ROUTINES = ['sync-orders', 'nightly-backup', 'fetch-news', 'deploy-staging', 'triage-issues', '同步库存'];
const STEPS = ['fetch', 'upload', 'install', 'summarise', 'notify'];
const ERRORS = [
  ['api.rate_limit', 'add_delay', 'GET https://api.example.com/… answered 429.'],
  ['network.503', 'add_delay', 'GET https://api.example.com/… answered 503.'],
  ['process.timeout', 'increase_timeout', 'The step passed its time-out of <n> s.'],
  ['unknown', null, 'Error: ledger <n> is locked by job <id>'],
  ['api.version_missing', 'set_header', 'POST https://api.example.com/… answered 400.'],
  ['network.connection_reset', 'add_delay', 'read ECONNRESET'],
  ['test.failed', null, 'Tests: <n> failed, <n> passed'],
  ['unknown', null, '错误：无法读取 <path>'],
  ['resource.exhausted', null, 'No space left on device'],
] as const;

export interface History {
  runs: number;
  days: number;
  /** Diagnosed failures for each run, on average. */
  failureRate: number;
}

/** Fills a database with ended runs, their heals and their reviews, but no events. The same arguments give the same. */
export async function fillHistory(sql: Sql, { runs, days, failureRate }: History): Promise<void> {
  let seed = 1;
  function random(): number {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  }
  /** Favours the first ones, as real errors do. */
  const place = (count: number): number => Math.floor(random() ** 2 * count);
  const start = Date.now() - days * DAY_MS;
  await sql.script(`INSERT INTO "Snapshot" VALUES ('history', '{}') ON CONFLICT DO NOTHING`);

  for (let first = 0; first < runs; first += RUNS_IN_INSERT) {
    const rows: unknown[][] = [];
    const heals: unknown[][] = [];
    for (let number = first; number < Math.min(runs, first + RUNS_IN_INSERT); number++) {
      const time = Math.floor(start + (number / runs) * days * DAY_MS);
      const [id, at] = [runIdAt(time) + number.toString(36).padStart(6, '0'), new Date(time)];
      const routine = place(ROUTINES.length * 4);
      const name = ROUTINES[routine] ?? `report-${routine}`;
      const isPeak = at.getUTCDay() % 6 > 0 && at.getUTCHours() >= 8 && at.getUTCHours() < 14;
      const chance = Math.min(0.8, (failureRate / (1 + failureRate)) * (isPeak ? 1.6 : 0.86) * (routine === 2 ? 2 : 1));
      const own: unknown[][] = [];
      while (random() < chance) {
        const [type, action, message] = ERRORS[place(ERRORS.length)] ?? ERRORS[0];
        const result = action === null ? 'none' : random() < 0.85 ? 'succeeded' : 'failed';
        const [ms, usd] = action === null ? [0, 0] : [2_500 + place(9_000), routine === 4 ? random() / 50 : 0];
        own.push([id, STEPS[place(STEPS.length)], own.length + 1, name, at, type, action, result, ms, usd, message]);
      }
      const hasFailed = own.length > 0 && own.at(-1)?.[7] !== 'succeeded';
      // Two routines use a model, and one of those has no price now and then.
      const cost = routine === 3 && number % 5 === 0 ? null : routine === 3 || routine === 4 ? (number % 97) / 800 : 0;
      rows.push([id, name, at, hasFailed ? 'failed' : 'succeeded', own.filter((heal) => heal[6]).length, cost]);
      heals.push(...own);
    }
    await sql.query(INSERT_RUNS, [JSON.stringify(rows)]);
    await sql.query(INSERT_HEALS, [JSON.stringify(heals)]);
  }
  await sql.script(INSERT_REVIEWS);
  await sql.script('VACUUM ANALYZE');
}

const INSERT_RUNS = `
  INSERT INTO "Run" (id, routine, "createdAt", "startedAt", "endedAt", status, "healCount", "costUsd", "snapshotHash", inputs, actor, trigger)
  SELECT r->>0, r->>1, at, at, at + interval '14 s', r->>3, (r->>4)::int, (r->>5)::float8,
    'history', '{}', 'owner', 'api'
  FROM jsonb_array_elements($1::text::jsonb) r, LATERAL (SELECT (r->>2)::timestamp AS at) time`;

const INSERT_HEALS = `
  INSERT INTO "Heal" ("runId", step, attempt, routine, at, "errorType", action, outcome, result, "spentMs", "costUsd", signature, failure)
  SELECT h->>0, h->>1, (h->>2)::int, h->>3, (h->>4)::timestamp, h->>5, h->>6, CASE h->>7 WHEN 'none' THEN 'fail' ELSE 'retry' END,
    h->>7, (h->>8)::float8, (h->>9)::float8, h->>10, json_build_object('message', h->>10, 'text', repeat('a line of output ', 20))
  FROM jsonb_array_elements($1::text::jsonb) h`;

// One for each failure that is never healed. Those of the last week are open.
const INSERT_REVIEWS = `
  INSERT INTO "Review" (id, "runId", routine, step, kind, title, "errorType", "createdAt", "closedAt", outcome)
  SELECT "runId" || '-' || attempt, "runId", routine, step, 'failure', "errorType" || ' is never healed.', "errorType", at,
    CASE WHEN is_old THEN at END, CASE WHEN is_old THEN 'fail' END
  FROM "Heal", LATERAL (SELECT at < now() - interval '7 days' AS is_old) age WHERE "errorType" = 'resource.exhausted'`;
