import { type Days, spanOf } from '@/lib/analytics/days';
import type { RunStatus } from '@/lib/run/status';
import { runIdAt } from '@/server/engine/run-id';
import { Prisma } from '@/server/platform/database/generated/client';
import { jsonHolds, type Scan, textHolds } from '../scan-back';

const { sql } = Prisma;

export interface RunSearch extends Days {
  status?: RunStatus;
  routine?: string;
  /** Who or what started it, as `actor` has it. */
  person?: string;
  trigger?: string;
  version?: number;
  environment?: string;
  /** Of the error that it ended with. */
  error_type?: string;
  text?: string;
  /** Only the children of this run. */
  parent?: string;
  /** Child runs too. A fan-out can start thousands, so they are left out unless they are asked for or need a person. */
  children?: boolean;
}

/** The index that is likely to leave the fewest runs leads, and the other filters test what it gives. */
export function conditionsOf(search: RunSearch): Pick<Scan, 'indexed' | 'tested'> {
  const { status, routine, person, trigger, version, environment, error_type, text, parent, children } = search;
  const isToken = person?.startsWith('token:');
  const isPassing = status && status !== 'succeeded' && status !== 'failed';
  // Each repeats its partial index's own condition, without which Postgres would not use it.
  const [leading, ...others] = [
    parent && sql`"parentId" = ${parent}`,
    isPassing && sql`status = ${status}`,
    error_type && sql`error IS NOT NULL`,
    person && !isToken && sql`actor = ${person} AND actor NOT LIKE 'token:%'`,
    routine && sql`routine = ${routine}`,
    status && !isPassing && sql`status = ${status}`,
  ].filter(Boolean);
  const { start, end } = spanOf(search);
  const hasChildren = parent || children || routine || status === 'needs_review' || trigger === 'parent';
  return {
    // An id starts with its time, so dates need no index.
    indexed: [
      leading,
      start !== undefined && sql`id >= ${runIdAt(start)}`,
      end !== undefined && sql`id < ${runIdAt(end)}`,
    ],
    tested: [
      ...others,
      !hasChildren && sql`"parentId" IS NULL`,
      isToken && sql`actor = ${person}`,
      trigger && sql`trigger = ${trigger}`,
      version !== undefined && sql`version = ${version}`,
      environment && sql`environment = ${environment}`,
      // Within a message the quotes would be escaped.
      error_type && sql`strpos(error, ${`"type":${JSON.stringify(error_type)}`}) > 0`,
      text && holds(text),
    ],
  };
}

function holds(text: string): Prisma.Sql {
  return sql`starts_with(id, ${text}) OR starts_with("commit", ${text}) OR ${textHolds('routine', text)}
    OR ${jsonHolds('inputs', text)} OR ${jsonHolds('error', text)}
    OR EXISTS (SELECT FROM "Comment" c WHERE c."runId" = t.id AND ${textHolds('c.text', text)})`;
}
