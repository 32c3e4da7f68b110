import type { JsonObject } from '@/lib/json';
import { countVotes, refusalToVote, type Tally, type Vote, type Voter, type VotingRules } from '@/lib/review/voting';
import type { Role } from '@/lib/roles';
import { timestamp } from '@/server/engine/store/store';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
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
export async function readVoters({ database: { prisma } }: App): Promise<Voter[]> {
  const people = await prisma.user.findMany({ orderBy: { name: 'asc' } });
  const services = await prisma.token.findMany({
    where: { userId: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { name: 'asc' },
  });
  return [
    ...people.map(
      ({ name, role, groups, email }): Voter => ({ name, kind: 'person', role: role as Role, groups, email }),
    ),
    ...services.map(
      ({ name, role }): Voter => ({ name: `token:${name}`, kind: 'service', role: role as Role, groups: [] }),
    ),
  ];
}

/** The caller, with the role that they came with: a personal token's may be lower than its person's. */
export function voterFor(actor: Actor, voters: Voter[]): Voter {
  const kind = actor.name.startsWith('token:') ? 'service' : 'person';
  return { kind, groups: [], ...voters.find(({ name }) => name === actor.name), name: actor.name, role: actor.role };
}

export function assertMayVote(rules: VotingRules, voter: Voter, action: 'approve' | 'reject'): void {
  const refusal = refusalToVote(rules, voter, action);
  if (refusal) throw new UserError('forbidden', refusal);
}

export async function readVotes(sql: Sql, review: string): Promise<Vote[]> {
  const rows = await sql.query<Omit<Vote, 'values'> & { values: string | null }>(
    `SELECT who, hash, comment, "values", to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS at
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
 * Takes an approval. If it completes the quorum, this answers with all who approved and stores nothing: the caller
 * carries the review out and then calls `storeVote`, so a crash between the two never leaves a full quorum unheeded.
 */
export async function castVote(
  app: App,
  actor: Actor,
  review: VotedReview,
  ballot: Ballot,
): Promise<string[] | undefined> {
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
    return undefined;
  });
  if (!approvers) app.bus.publish({ type: 'reviews' });
  return approvers;
}

/** It replaces the voter's earlier one. */
export async function storeVote(sql: Sql, actor: Actor, review: string, ballot: Ballot): Promise<void> {
  const { hash, values, comment } = ballot;
  await sql.query(
    `INSERT INTO "ReviewVote" ("reviewId", who, hash, "values", comment, at) VALUES ($1, $2, $3, $4, $5, $6::text::timestamp)
     ON CONFLICT ("reviewId", who) DO UPDATE SET hash = $3, "values" = $4, comment = $5, at = $6::text::timestamp`,
    [review, actor.name, hash, values ? JSON.stringify(values) : null, comment || null, timestamp(Date.now())],
  );
}
