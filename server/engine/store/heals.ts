import { type HealFact, isFinal } from '@/lib/heal/facts';
import { signatureOf } from '@/lib/heal/signature';
import { SECRET_FORMS } from '@/lib/routine/rules/written-secrets';
import type { RunEvent } from '@/lib/run/events';
import type { Failure } from '@/lib/run/failure';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { timeOfRunId } from '../run-id';

const MAX_MESSAGE_LENGTH = 2_000;
const MAX_TEXT_LENGTH = 4_000;

/** A younger run is in no block. Blocks leave a wide margin, for slow commits and for clocks that differ. */
export const STALE_AFTER_MS = 60_000;

/** What a journal entry means for the analytics. */
export interface HealNews {
  facts: HealFact[];
  /** The run's figures changed, and a block may hold the old ones. */
  isStale: boolean;
}

const CHANGES_FIGURES = new Set<RunEvent['type']>(['run.ended', 'inbox.read']);

/** Undefined for the entries of a short run without failures, which so pay nothing. */
export function healNewsOf(runId: string, events: RunEvent[], facts: HealFact[]): HealNews | undefined {
  const hasChanged = facts.length > 0 || events.some(({ type }) => CHANGES_FIGURES.has(type));
  const isStale = hasChanged && Date.now() - timeOfRunId(runId) > STALE_AFTER_MS;
  return facts.length > 0 || isStale ? { facts, isStale } : undefined;
}

const WRITE_HEALS = `
  WITH stale AS (INSERT INTO "StaleRun" ("runId") SELECT unnest($2::text[]))
  INSERT INTO "Heal" ("runId", step, attempt, at, "errorType", action, outcome, result, "spentMs", "costUsd", signature, failure, routine)
  SELECT fact.*, (SELECT routine FROM "Run" WHERE id = fact."runId")
  FROM json_to_recordset($1::text::json) AS fact (
    "runId" text, step text, attempt int, at timestamp, "errorType" text, action text, outcome text, result text,
    "spentMs" float8, "costUsd" float8, signature text, failure text)
  ON CONFLICT ("runId", step, attempt) DO UPDATE
    SET result = excluded.result, "spentMs" = excluded."spentMs", "costUsd" = excluded."costUsd"
    WHERE "Heal".result IN ('pending', 'none')`;

/** Belongs in the transaction of the events that the news came from, after their fence. */
export async function writeHeals(sql: Sql, news: (HealNews & { runId: string })[]): Promise<void> {
  if (news.length === 0) return;
  const rows = news.flatMap(({ runId, facts }) =>
    standing(facts).map((fact) => {
      const failure = excerptOf(fact.failure);
      return {
        ...fact,
        runId,
        at: timestamp(fact.at),
        signature: signatureOf(failure),
        failure: JSON.stringify(failure),
      };
    }),
  );
  const stale = news.filter(({ isStale }) => isStale).map(({ runId }) => runId);
  await sql.query(WRITE_HEALS, [JSON.stringify(rows), stale], 'write heals');
}

/** One for each attempt, since a statement may not change a row twice. */
function standing(facts: HealFact[]): HealFact[] {
  const byAttempt = new Map<string, HealFact>();
  for (const fact of facts) {
    const key = `${fact.attempt} ${fact.step}`;
    if (!isFinal(byAttempt.get(key)?.result ?? 'none')) byAttempt.set(key, fact);
  }
  return [...byAttempt.values()];
}

function excerptOf(whole: Failure): Failure {
  const failure: Failure = JSON.parse(
    JSON.stringify(whole, (_, value) => (typeof value === 'string' ? withoutKeys(value) : value)),
  );
  const { message, text, json } = failure;
  return {
    ...failure,
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    text: text?.slice(-MAX_TEXT_LENGTH),
    json: JSON.stringify(json ?? null).length <= MAX_TEXT_LENGTH ? json : undefined,
  };
}

/** The run masks only the secrets that it was given, and these rows are exported. */
function withoutKeys(text: string): string {
  // The form of a private key is only its first line, which an excerpt may have lost.
  const withoutBody = text.includes('PRIVATE KEY-----') ? text.replace(/[A-Za-z0-9+/=]{16,}/g, '…') : text;
  return SECRET_FORMS.reduce((masked, [what, form]) => masked.replace(form, `«${what}»`), withoutBody);
}
