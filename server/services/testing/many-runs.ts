import { runIdAt } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';

const SPAN_MS = 90 * 86_400_000;
const RUNS_IN_INSERT = 20_000;

const INSERT = `
  INSERT INTO "Run" (id, "createdAt", routine, actor, trigger, version, environment, status, error, inputs, "snapshotHash")
  SELECT r->>1, (r->>2)::timestamp, 'routine-' || n % 20,
    CASE WHEN n % 997 = 0 THEN 'person-' || n % 5 WHEN n % 3 = 0 THEN 'schedule' ELSE 'token:ci' END,
    CASE WHEN n % 997 = 0 THEN 'page' WHEN n % 3 = 0 THEN 'schedule' ELSE 'api' END,
    1 + n * 10 / $2, CASE WHEN n % 7 = 0 THEN 'staging' ELSE 'production' END,
    CASE WHEN n % 11 = 0 THEN 'failed' ELSE 'succeeded' END,
    CASE WHEN n % 11 = 0 THEN format('{"type":"%s","message":"The request answered 503."}',
      CASE WHEN n % 1111 = 0 THEN 'rare.error' ELSE 'network.503' END) END,
    format('{"order":"order-%s.","note":"%s"}', n, repeat('a note ', 20)), 'many'
  FROM jsonb_array_elements($1::text::jsonb) r, LATERAL (SELECT (r->>0)::int AS n) number`;

/** Rows of runs over the 90 days before `end`, most of them a script's. They have no events. */
export async function fillRuns(sql: Sql, count: number, end: number): Promise<void> {
  await sql.script(`INSERT INTO "Snapshot" VALUES ('many', '{}') ON CONFLICT DO NOTHING`);
  for (let first = 0; first < count; first += RUNS_IN_INSERT) {
    const rows = Array.from({ length: Math.min(RUNS_IN_INSERT, count - first) }, (_, index) => {
      const time = Math.floor(end - SPAN_MS * (1 - (first + index) / count));
      return [first + index, `${runIdAt(time)}000000`, new Date(time)];
    });
    await sql.query(INSERT, [JSON.stringify(rows), count]);
  }
  await sql.script('VACUUM ANALYZE');
}
