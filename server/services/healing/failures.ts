import type { Failure } from '@/lib/run/failure';
import { inIso } from '@/server/platform/database/times';
import type { App } from '../app';

export interface StoredFailure {
  run: string;
  routine: string;
  step: string;
  attempt: number;
  /** ISO 8601. */
  at: string;
  errorType: string;
  /** Masked, with only the end of a long text. */
  failure: Failure;
}

/** Each row holds up to 10 kB, and other queries should get the embedded database in between. */
const ROWS_IN_QUERY = 500;

/** The latest diagnosed failures, newest first. */
export async function storedFailures({ database }: App, { limit }: { limit: number }): Promise<StoredFailure[]> {
  const failures: StoredFailure[] = [];
  while (failures.length < limit) {
    const last = failures.at(-1);
    const rows = await database.query<Omit<StoredFailure, 'failure'> & { failure: string }>(
      `SELECT "runId" AS run, routine, step, attempt, ${inIso('at')} AS at, "errorType", failure
       FROM "Heal" h WHERE h.at <= $2::text::timestamp AND (h.at, "runId", step, attempt) < ($2::text::timestamp, $3, $4, $5)
       ORDER BY h.at DESC, "runId" DESC, step DESC, attempt DESC LIMIT $1`,
      [
        Math.min(ROWS_IN_QUERY, limit - failures.length),
        last?.at ?? 'infinity',
        last?.run ?? '',
        last?.step ?? '',
        last?.attempt ?? 0,
      ],
    );
    failures.push(...rows.map((row) => ({ ...row, failure: JSON.parse(row.failure) })));
    if (rows.length < ROWS_IN_QUERY) break;
  }
  return failures;
}
