import type { Verdict } from '@/lib/triggers/delivery';
import { MAX_CHAIN, MAX_RETURNS } from '@/lib/triggers/trigger';
import type { App } from '../app';

/** What has led to an event, or to a run's end. */
export type Lineage = {
  /** The routines, first to last, each started by a trigger on the one before. */
  chain: string[];
  /** The run or event with which it began. */
  origin: string;
};

// What a child does counts as done by the run at the top.
const TOP_RUN = `
  WITH RECURSIVE above AS (
    SELECT id, "parentId" FROM "Run" WHERE id = $1
    UNION ALL SELECT r.id, r."parentId" FROM "Run" r JOIN above ON r.id = above."parentId"
  )
  SELECT id, routine, CASE WHEN chain > 0 THEN "triggerData" END AS data
  FROM "Run" WHERE id = (SELECT id FROM above WHERE "parentId" IS NULL)`;

export async function lineageOf({ database }: App, runId: string): Promise<Lineage> {
  const [top] = await database.query<{ id: string; routine: string; data: string | null }>(TOP_RUN, [runId]);
  if (!top) return { chain: [], origin: runId };
  const { chain = [], origin = top.id }: Partial<Lineage> = JSON.parse(top.data ?? '{}');
  return { chain: [...chain, top.routine], origin };
}

/**
 * A chain's length stops a plain loop. One that branches would first start thousands of runs, so the returns to a
 * routine are counted too, over all its branches. Fan-out that never comes back is not limited.
 */
export async function stopLoop(
  { database }: App,
  routine: string,
  { chain, origin }: Lineage,
): Promise<Verdict | undefined> {
  const way = [...chain, routine].join(' → ');
  if (chain.length > MAX_CHAIN) {
    return { outcome: 'loop', reason: `The chain passed the limit of ${MAX_CHAIN} triggers in a row: ${way}` };
  }
  if (chain.length === 0 || (await database.prisma.delivery.count({ where: { loopOf: origin } })) < MAX_RETURNS) {
    return undefined;
  }
  const reason = `The chains that began with ${origin} have come back to a routine ${MAX_RETURNS} times, which is the limit: ${way}`;
  return { outcome: 'loop', reason };
}
