import type { Way } from '@/lib/audit/entry';
import type { Json } from '@/lib/json';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';

export interface Deed {
  /** `THING.VERB`, such as `person.invited`. `lib/audit/sentences` words it. */
  action: `${string}.${string}`;
  /** The name or id of the thing. */
  subject: string;
  /** Never a secret, a password, a token or a link. */
  detail?: Record<string, Json | undefined>;
}

/**
 * Appends to the audit log. Call it once the change is made, or within its transaction as `{ database: sql }`.
 * A procedure's actor knows its `via`; elsewhere, give one.
 */
export async function audit(
  { database }: { database: Sql },
  actor: { name: string; via?: Way },
  { action, subject, detail = {} }: Deed,
): Promise<void> {
  await database.query(
    'INSERT INTO "AuditEntry" (at, actor, via, action, subject, detail) VALUES ($1, $2, $3, $4, $5, $6)',
    [timestamp(Date.now()), actor.name, actor.via ?? 'server', action, storable(subject), JSON.stringify(detail)],
  );
}

function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}
