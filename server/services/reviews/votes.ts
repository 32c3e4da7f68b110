import type { JsonObject } from '@/lib/json';
import { countVotes, refusalToVote, type Tally, type Vote, type Voter, type VotingRules } from '@/lib/review/voting';
import type { Role } from '@/lib/roles';
import type { Sql } from '@/server/platform/database/database';
import { inIso, timestamp } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import { OWNER, readDirectory } from '../accounts/directory';
import type { Actor, App } from '../app';

/** A row of `Review` is one. */
export type VotedReview = VotingRules & { id: string };

/** An approval as it is given: `hash` is of what the review shows now. */
export interface Ballot {
  hash: string;
  comment?: string;
  values?: JsonObject;
}

/** Read anew for each count, so that a removal or a change of group takes effect at once, on every server. */
export async function readVoters({ database }: App): Promise<Voter[]> {
  const { people } = await readDirectory(database);
  const services = await database.prisma.token.findMany({
    where: { userId: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { name: 'asc' },
  });
  // The owner works from the command line before anyone has an account.
  const owner: Voter[] = people.length === 0 ? [{ name: OWNER, kind: 'person', role: 'admin', groups: [] }] : [];
  return [
    ...owner,
    ...people.map(
      ({ name, role, groups, email }): Voter => ({ name, kind: 'person', role, groups, email: email ?? undefined }),
    ),
    ...services.map(
      ({ name, role }): Voter => ({ name: `token:${name}`, kind: 'service', role: role as Role, groups: [] }),
    ),
  ];
}

/** The caller, with the role that they came with: a personal token's may be lower than its person's. */
export function voterFor({ name, kind, role, groups }: Actor, voters: Voter[]): Voter {
  return { kind, groups, ...voters.find((voter) => voter.name === name), name, role };
}

export function assertMayVote(rules: VotingRules, voter: Voter, action: 'approve' | 'reject'): void {
  const refusal = refusalToVote(rules, voter, action);
  if (refusal) throw new UserError('forbidden', refusal);
}

export async function readVotes(sql: Sql, review: string): Promise<Vote[]> {
  const rows = await sql.query<Omit<Vote, 'values'> & { values: string | null }>(
    `SELECT who, hash, comment, "values", ${inIso('at')} AS at
     FROM "ReviewVote" WHERE "reviewId" = $1 ORDER BY "ReviewVote".at, who`,
    [review],
  );
  return rows.map((row) => ({ ...row, values: row.values === null ? null : JSON.parse(row.values) }));
}

/** How the approvals stand for the content that `hash` stands for. */
export async function readTally(app: App, review: VotedReview, hash: string): Promise<Tally> {
  return countVotes(review, await readVoters(app), await readVotes(app.database, review.id), hash);
}

/**
 * Takes an approval. One that completes the quorum is not stored: the caller carries the review out and then calls
 * `storeLastVote`, so a crash between the two never leaves a full quorum unheeded.
 */
export async function castVote(
  app: App,
  actor: Actor,
  review: VotedReview,
  ballot: Ballot,
): Promise<{ approvers: string[]; needed: number }> {
  const voters = await readVoters(app);
  assertMayVote(review, voterFor(actor, voters), 'approve');
  const approvers = await app.database.transaction(async (sql) => {
    // Voters take turns, so that of two at once the second sees the first.
    const open = await sql.query('SELECT 1 FROM "Review" WHERE id = $1 AND "closedAt" IS NULL FOR UPDATE', [review.id]);
    if (open.length === 0) throw new UserError('conflict', 'This review was already closed.');
    const { approved_by: counted } = countVotes(review, voters, await readVotes(sql, review.id), ballot.hash);
    const all = [...counted.filter((name) => name !== actor.name), actor.name];
    if (all.length >= review.quorum) return all;
    if (counted.includes(actor.name)) {
      throw new UserError(
        'conflict',
        `You have approved this already. It has ${all.length} of ${review.quorum} approvals.`,
      );
    }
    await storeVote(sql, actor, review.id, ballot);
    return all;
  });
  const needed = Math.max(0, review.quorum - approvers.length);
  if (needed > 0) app.bus.publish({ type: 'reviews' });
  return { approvers, needed };
}

/** A review that has passed keeps the votes that passed it. Those that had lapsed are in the audit log. */
export async function storeLastVote(
  sql: Sql,
  actor: Actor,
  review: string,
  ballot: Ballot,
  approvers: string[],
): Promise<void> {
  await storeVote(sql, actor, review, ballot);
  await sql.query('DELETE FROM "ReviewVote" WHERE "reviewId" = $1 AND who <> ALL($2::text[])', [review, approvers]);
}

/** The votes of a closed review, which later changes among the people do not touch. */
export async function closedTally({ database }: App, review: VotedReview & { outcome: string | null }): Promise<Tally> {
  const { id, approvers, quorum, outcome } = review;
  const lapsed = outcome === 'resumed' || outcome === 'lapsed' ? 'What they approved was overtaken.' : null;
  const votes = (await readVotes(database, id)).map((vote) => ({ ...vote, lapsed }));
  const approved_by = lapsed ? [] : votes.map(({ who }) => who);
  return { approvers, quorum, votes, approved_by, awaited: [], impasse: null, values: null };
}

/** It replaces the voter's earlier one. */
async function storeVote(sql: Sql, actor: Actor, review: string, ballot: Ballot): Promise<void> {
  const { hash, values, comment } = ballot;
  await sql.query(
    `INSERT INTO "ReviewVote" ("reviewId", who, hash, "values", comment, at) VALUES ($1, $2, $3, $4, $5, $6::text::timestamp)
     ON CONFLICT ("reviewId", who) DO UPDATE SET hash = $3, "values" = $4, comment = $5, at = $6::text::timestamp`,
    [review, actor.name, hash, values ? JSON.stringify(values) : null, comment || null, timestamp(Date.now())],
  );
}
