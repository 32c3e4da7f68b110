import { isMine, type Voter, type VotingRules } from '@/lib/review/voting';
import type { Actor, App } from '../app';
import { readVoters, voterFor } from './votes';

/** Reviews that agree in these are one person's alike, so each such set is judged once, by the rules of voting. */
const RULES = 'ROW(kind, approvers, quorum, barred, assignee)::text';

/** A condition on open reviews, with its parameters added to `values`. */
export async function mineCondition(app: App, actor: Actor, values: unknown[]): Promise<string> {
  const voters = await readVoters(app);
  const me = voterFor(actor, voters);
  if (isAlone(me, voters)) return 'true';
  const sets = await app.database.query<VotingRules & { key: string; assignee: string | null }>(
    `SELECT ${RULES} AS key, kind, approvers, quorum, barred, assignee FROM "Review" WHERE "closedAt" IS NULL
     GROUP BY kind, approvers, quorum, barred, assignee`,
    [],
  );
  const keys = sets.filter((set) => isMine(set, me, voters)).map(({ key }) => key);
  const done = await approvedAlready(app, actor);
  return `${RULES} = ANY($${values.push(keys)}::text[]) AND id <> ALL($${values.push(done)}::text[])`;
}

function isAlone(me: Voter, voters: Voter[]): boolean {
  return me.kind === 'person' && voters.every(({ kind, name }) => kind === 'service' || name === me.name);
}

/** Within one review only a form's values can change, and the newest vote sets them. A lapsed vote brings it back. */
async function approvedAlready(app: App, { name }: Actor): Promise<string[]> {
  const reviews = await app.database.prisma.review.findMany({
    where: { closedAt: null, votes: { some: { who: name } } },
    select: { id: true, votes: { orderBy: { at: 'desc' }, select: { who: true, hash: true } } },
  });
  return reviews
    .filter(({ votes }) => votes.some(({ who, hash }) => who === name && hash === votes[0]?.hash))
    .map(({ id }) => id);
}
