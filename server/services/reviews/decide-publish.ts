import type { Sql } from '@/server/platform/database/database';
import type { Review } from '@/server/platform/database/generated/client';
import type { Actor, App } from '../app';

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
