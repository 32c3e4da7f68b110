import type { Proposal } from '@/lib/publishing/publishing';
import { formatCount } from '@/lib/words';
import type { Sql } from '@/server/platform/database/database';
import { repeat } from '@/server/platform/repeat';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { changeFolder } from '../files/write';
import { closeReview } from '../reviews/close';
import { liveProject, readLiveProject } from './live';
import { type Plan, propose } from './proposal';
import { findGuarded } from './publications';

const LOOK_AGAIN_MS = 60_000;

/** The report of a request's review. */
export interface Asked {
  proposal: Proposal;
  /** The number of the publication that was live. */
  base: number;
  requestedBy: string;
  note: string | null;
}

/** Oldest first, of one routine or of all. */
export async function openRequests(sql: Sql, routine?: string): Promise<{ id: string; asked: Asked }[]> {
  const rows = await sql.query<{ id: string; report: string }>(
    `SELECT id, report FROM "Review" WHERE kind = 'publish' AND "closedAt" IS NULL AND routine = coalesce($1, routine)
     ORDER BY "createdAt"`,
    [routine ?? null],
  );
  return rows.map(({ id, report }) => ({ id, asked: JSON.parse(report) }));
}

/** The plan that a request still stands for, or why it has lapsed. */
export async function planOf(sql: Sql, live: Project, { proposal, base }: Asked): Promise<Plan | string> {
  const guarded = await findGuarded(sql, proposal.routine);
  if (!guarded) return 'The routine is no longer protected.';
  if (guarded.live.number !== base) return `Version ${guarded.live.version} went live after this was asked.`;
  if (guarded.approvals !== proposal.approvals)
    return `The routine now needs ${formatCount(guarded.approvals, 'approval')}. Ask again.`;
  const plan = await propose(sql, live, guarded, proposal.version);
  if (plan.proposal.hash === proposal.hash) return plan;
  if (plan.proposal.overwrites !== proposal.overwrites)
    return `${plan.disk.file} changed on disk after this was asked.`;
  const texts = ({ changes }: Proposal) => new Map(changes.map((change) => [JSON.stringify(change), change.file]));
  const [then, now] = [texts(proposal), texts(plan.proposal)];
  const file = [...then, ...now].find(([key]) => !then.has(key) || !now.has(key))?.[1];
  return `${file ?? 'What the checks find'} changed after this was asked.`;
}

async function staleRequests(sql: Sql, live: () => Promise<Project>, routine?: string): Promise<[string, string][]> {
  const requests = await openRequests(sql, routine);
  if (requests.length === 0) return [];
  const [project, stale] = [await live(), [] as [string, string][]];
  for (const { id, asked } of requests) {
    const plan = await planOf(sql, project, asked);
    if (typeof plan === 'string') stale.push([id, plan]);
  }
  return stale;
}

/** Closes the requests that no longer show what publishing them would do. */
export async function lapseStale(app: App, routine?: string): Promise<void> {
  if ((await staleRequests(app.database, () => liveProject(app), routine)).length === 0) return;
  // Again as the only writer, since a push or a publication may have been half-way.
  await changeFolder(app, async (sql) => {
    const live = async () => readLiveProject(app, sql, await app.project());
    for (const [id, comment] of await staleRequests(sql, live, routine))
      await closeReview(sql, id, { outcome: 'lapsed', comment });
  });
  app.bus.publish({ type: 'reviews' });
}

/** Keeps dead requests out of people's queues. Deciding one does not rely on this. */
export function keepLapsing(app: App): { stop(): Promise<void> } {
  const repeater = repeat('close the publish requests that have lapsed', LOOK_AGAIN_MS, () => lapseStale(app));
  const unsubscribe = app.bus.subscribe(({ type }) => {
    if (type === 'project') repeater.poke();
  });
  return {
    stop() {
      unsubscribe();
      return repeater.stop();
    },
  };
}
