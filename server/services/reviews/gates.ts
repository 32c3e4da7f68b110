import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@/lib/json';
import { questionOf } from '@/lib/review/approval';
import type { Decision } from '@/lib/review/decision';
import { editorsOf, stepsLeadingTo } from '@/lib/review/gate';
import { countVotes, refusalToVote, type Tally, type Voter } from '@/lib/review/voting';
import { childrenOf } from '@/lib/run/children';
import { type RunState, stepOf } from '@/lib/run/state';
import { UserError } from '@/server/platform/errors';
import type { Vault } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { foundRun } from '../runs/records';
import { checkedDecision } from './payloads';
import { assertUnchanged, hashOf, hashOfStep } from './shown';
import { assertMayVote, type Ballot, castVote, readVoters, readVotes, type VotedReview, voterFor } from './votes';

/** How an open approval stands that names approvers or needs several. */
export interface GateStanding {
  review: VotedReview;
  voters: Voter[];
  /** Of the question alone, and of the question with the values that wait for more approvals. */
  questionHash: string;
  hash: string;
  tally: Tally;
}

/** Only runs in which somebody decided something are worth replaying. */
const DECIDED_BELOW = `
  WITH RECURSIVE below(id) AS (
    SELECT unnest($1::text[]) UNION SELECT r.id FROM "Run" r JOIN below ON r."parentId" = below.id)
  SELECT id FROM below WHERE EXISTS (SELECT 1 FROM "EventChunk" WHERE "runId" = below.id AND body LIKE '%"step.decided"%')`;

export async function standingOfGate(
  app: App,
  run: string,
  state: RunState,
  step: string,
): Promise<GateStanding | undefined> {
  const asked = stepOf(state, step).review;
  if (!asked?.gate) return undefined;
  const { approvers, quorum } = asked.gate;
  const barred = approvers.length > 0 ? await makersOf(app, run, step) : [];
  const review = { id: asked.id, kind: asked.kind, approvers, quorum, barred };
  const [voters, votes] = await Promise.all([readVoters(app), readVotes(app.database, review.id)]);
  const mayVote = (who: string): boolean =>
    voters.some((voter) => voter.name === who && !refusalToVote(review, voter, 'approve'));
  const values = votes.findLast(({ who }) => mayVote(who))?.values ?? null;
  const questionHash = hashOfStep(run, state, step);
  const hash = values ? hashOf(questionHash, values) : questionHash;
  return { review, voters, questionHash, hash, tally: { ...countVotes(review, voters, votes, hash), values } };
}

/**
 * Who started the run at the top, and who changed a step that leads here, in this run or any above or below it. This
 * decides. The row's `barred` only serves lists and notifications, which cannot read a whole family for each review.
 */
async function makersOf(app: App, run: string, step: string): Promise<string[]> {
  const { origin, state } = foundRun(run, await app.readRun(run));
  const before = stepsLeadingTo(state, step);
  const children = before.flatMap(childrenOf).map(({ id }) => id);
  const makers = editorsOf(before);
  for (const { id } of await app.database.query<{ id: string }>(DECIDED_BELOW, [children])) {
    makers.push(...editorsOf([...foundRun(id, await app.readRun(id)).state.steps.values()]));
  }
  const above = origin.parent ? await makersOf(app, origin.parent.id, origin.parent.step) : [origin.actor];
  return [...new Set([...above, ...makers])];
}

export interface GateAnswer {
  decision: Decision;
  hash: string;
  /** Of an approval: all who have given theirs, and how many more it needs. */
  vote?: { ballot: Ballot; approvers: string[]; needed: number };
}

/** Checks an answer to a gate, and takes it as a vote if it approves. */
export async function answerGate(
  app: App,
  actor: Actor,
  { review, voters, questionHash, hash, tally }: GateStanding,
  at: { state: RunState; step: string; vault: Vault | undefined },
  given: { decision: Decision; hash?: string; comment?: string },
): Promise<GateAnswer> {
  const { state, step, vault } = at;
  const { decision, comment } = given;
  assertMayVote(review, voterFor(actor, voters), decision.action === 'approve' ? 'approve' : 'reject');
  if (decision.action !== 'approve') {
    // A rejection is of the question, whatever values others have entered meanwhile.
    if (given.hash !== questionHash) assertUnchanged(given.hash, hash);
    return { decision, hash };
  }

  const proposed = tally.values;
  const checked = checkedDecision(state, step, { ...decision, values: decision.values ?? proposed ?? {} }, vault);
  const entered = (checked.action === 'approve' && checked.values) || {};
  const agrees = proposed !== null && isDeepStrictEqual(entered, proposed);
  // Two who enter the same values at once have both seen all that they approve.
  if (!(agrees && decision.values && given.hash === questionHash)) assertUnchanged(given.hash, hash);

  const hasForm = questionOf(stepOf(state, step).attempts.at(-1)?.inputs ?? {}).form !== null;
  const values = hasForm && review.quorum > 1 ? shareable(agrees ? proposed : entered, vault) : undefined;
  const ballot = {
    hash: values ? hashOf(questionHash, values) : questionHash,
    values,
    comment: comment && (vault?.maskText(comment) ?? comment),
  };
  return { decision: checked, hash: ballot.hash, vote: { ballot, ...(await castVote(app, actor, review, ballot)) } };
}

function shareable(values: JsonObject, vault: Vault | undefined): JsonObject {
  if (!vault || isDeepStrictEqual(vault.conceal(values), values)) return values;
  throw new UserError('invalid', 'The values hold a secret of this run, and the other approvers would be shown them.');
}

/** The approvals that were given when this step last asked, which asking again has voided. */
export async function voidedVotes({ database }: App, run: string, step: string): Promise<Tally['votes']> {
  const earlier = await database.prisma.review.findFirst({
    where: { runId: run, step, closedAt: { not: null } },
    orderBy: { createdAt: 'desc' },
  });
  const lapsed = 'It was given before the step was asked again.';
  return earlier ? (await readVotes(database, earlier.id)).map((vote) => ({ ...vote, lapsed })) : [];
}
