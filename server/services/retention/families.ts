import { inParts } from '@/lib/collections';
import { runIdAt } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';
import { ask } from './batches';

const RUNS_IN_PAGE = 200;

/** SQL that is true of a run `r` that ended before `$2`, and that nobody has woken since. */
export const IS_OVER = `(r.status IN ('succeeded', 'failed', 'cancelled') AND r."endedAt" < $2::text::timestamp
  AND r."wakeAt" IS NULL AND r.job IS NULL)`;

export const HAS_OPEN_REVIEW = `EXISTS (SELECT FROM "Review" WHERE "runId" = r.id AND "closedAt" IS NULL OFFSET 0)`;

const PAGE = (wanted: string) => `
  SELECT id, "parentId" IS NULL AS "isRoot", ${wanted} AS "isWanted",
    EXISTS (SELECT FROM "Run" WHERE "parentId" = r.id OFFSET 0) AS "isParent"
  FROM (SELECT * FROM "Run" WHERE id > $1 AND id < $2 ORDER BY id LIMIT ${RUNS_IN_PAGE}) r ORDER BY id`;

/** Runs that are judged in one statement. A family stays whole if any of it must. */
export interface Group {
  ids: string[];
  isFamily: boolean;
}

/** The runs made before `before`, oldest first: each family, and a page at a time the lone runs that meet `wanted`. */
export async function* groupsBefore(sql: Sql, before: number, wanted = 'true'): AsyncGenerator<Group> {
  type Row = { id: string; isRoot: boolean; isWanted: boolean; isParent: boolean };
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: Row[] = await ask<Row>(sql, PAGE(wanted), [after, runIdAt(before)]);
    const roots = page.filter(({ isRoot }) => isRoot);
    const ids = roots.filter(({ isParent, isWanted }) => !isParent && isWanted).map(({ id }) => id);
    if (ids.length > 0) yield { ids, isFamily: false };
    for (const { id, isParent } of roots) if (isParent) yield { ids: await familyOf(sql, id), isFamily: true };
    after = page[RUNS_IN_PAGE - 1]?.id;
  }
}

/** Parents come before their children. */
async function familyOf(sql: Sql, root: string): Promise<string[]> {
  const ids = [root];
  for (let done = 0; done < ids.length; ) {
    const parents = ids.slice(done, done + RUNS_IN_PAGE);
    done += parents.length;
    const text = 'SELECT id FROM "Run" WHERE "parentId" = ANY($1::text[])';
    for (const { id } of await ask<{ id: string }>(sql, text, [parents])) ids.push(id);
  }
  return ids;
}

/** Those of a group that may go, by a query that takes ids as `$1` and answers with those that may. */
export async function mayGo(sql: Sql, { ids, isFamily }: Group, query: string, values: unknown[]): Promise<string[]> {
  const free: string[] = [];
  for (const page of pagesOf(ids)) {
    const rows = await ask<{ id: string }>(sql, query, [page, ...values]);
    if (isFamily && rows.length < page.length) return [];
    free.push(...rows.map(({ id }) => id));
  }
  return isFamily ? ids : free;
}

export function pagesOf(ids: string[]): string[][] {
  return inParts(ids, RUNS_IN_PAGE);
}
