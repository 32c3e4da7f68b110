import type { Decision } from '@/lib/review/decision';
import type { Sql } from '@/server/platform/database/database';
import type { Review } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { publishRequests } from '../publishing/queue';
import { closeReview } from './close';
import type { Taken } from './decide';
import { assertUnchanged } from './shown';
import { assertMayVote, castVote, readVoters, storeLastVote, voterFor } from './votes';

/**
 * What the queue needs of publishing. A request is a row of `Review` with the kind `publish`, no run, the step "",
 * its `quorum`, and in `barred` those whose change it is. The queue checks the hash, takes the votes and rejects.
 */
export interface PublishRequests {
  /** The hash of all that the request shows now, and why it cannot be approved, if it cannot. */
  show(app: App, review: Review): Promise<{ hash: string; refusal?: string }>;
  /** Publishes what `hash` stands for, and calls `close` in the same transaction. Throws a `UserError` to refuse. */
  publish(
    app: App,
    actor: Actor,
    review: Review,
    approval: { hash: string; approvers: string[]; close(sql: Sql): Promise<void> },
  ): Promise<void>;
}

export async function decidePublishRequest(
  app: App,
  actor: Actor,
  review: Review,
  { decision: { action }, comment, hash: given }: { decision: Decision; comment?: string; hash?: string },
): Promise<Taken> {
  if (action !== 'approve' && action !== 'reject') {
    throw new UserError('conflict', 'A publish request can only be approved or rejected.');
  }
  assertMayVote(review, voterFor(actor, await readVoters(app)), action);
  const { hash, refusal } = await publishRequests.show(app, review);
  assertUnchanged(given, hash);
  const closing = { outcome: action, by: actor.name, comment };
  if (action === 'reject') {
    await closeReview(app.database, review.id, closing);
  } else {
    if (refusal) throw new UserError('conflict', refusal);
    const { approvers, needed } = await castVote(app, actor, review, { hash, comment });
    if (needed > 0) return { hash, needed };
    async function close(sql: Sql): Promise<void> {
      await closeReview(sql, review.id, closing);
      await storeLastVote(sql, actor, review.id, { hash, comment }, approvers);
    }
    await publishRequests.publish(app, actor, review, { hash, approvers, close });
  }
  app.bus.publish({ type: 'reviews' });
  return { hash };
}
