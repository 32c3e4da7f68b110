import type { RunStatus } from '@/lib/run/status';
import { batched } from '@/server/platform/batch';
import type { Sql } from '@/server/platform/database/database';
import { type ArtifactEvent, writeArtifact } from '../artifacts/store';
import type { Letter } from '../journal/journal';
import { type HealNews, writeHeals } from './heals';
import { leaveMessage } from './inbox';
import type { LogChunkRow } from './log-chunks';
import { type ReviewEvent, writeReview } from './reviews';
import { writeRunEnds } from './run-ends';
import { lockSlots, passSlotsOn } from './slots';
import type { Store } from './store';

/** One journal entry, as rows. */
export interface Commit {
  run: {
    id: string;
    epoch: number;
    /** The counts before this entry. They make a second try of a write that did go through harmless. */
    fromEvent: number;
    fromLine: number;
    endEvent: number;
    endLine: number;
    events: string | null;
    status: RunStatus;
    startedAt: string | null;
    endedAt: string | null;
    costUsd: number | null;
    healCount: number;
    error: string | null;
    sealed: string | null;
    /** Set to end the claim. */
    inboxRead: number | null;
    wakeAt: string | null;
  };
  log: LogChunkRow[];
  heals: HealNews | undefined;
  reviews: ReviewEvent[];
  artifacts: ArtifactEvent[];
  mail: Letter[];
  /** It ends a run that a `routine` trigger names. */
  isWatchedEnd: boolean;
  /** It settles a run that has `concurrency`. */
  movesSlot: boolean;
}

// The UPDATE is the fence: the rows of a run go in only if its claim, and for a settle its inbox, are as expected.
const COMMIT = `
  WITH entry AS (
    SELECT * FROM json_to_recordset($1::text::json) AS entry (
      id text, epoch int, "fromEvent" int, "fromLine" int, "endEvent" int, "endLine" int, events text,
      status text, "startedAt" timestamp, "endedAt" timestamp, "costUsd" float8, "healCount" int, error text,
      sealed text, "inboxRead" int, "wakeAt" timestamp)
  ), fenced AS (
    UPDATE "Run" r SET
      "eventCount" = e."endEvent", "lineCount" = e."endLine", status = e.status, "startedAt" = e."startedAt",
      "endedAt" = e."endedAt", "costUsd" = e."costUsd", "healCount" = e."healCount", error = e.error,
      sealed = coalesce(e.sealed, r.sealed),
      job = CASE WHEN e."inboxRead" IS NULL THEN r.job END,
      "wakeAt" = CASE WHEN e."inboxRead" IS NULL THEN r."wakeAt" ELSE e."wakeAt" END
    FROM entry e
    WHERE r.id = ANY($3::text[]) AND r.id = e.id AND r.epoch = e.epoch
      AND r."eventCount" = e."fromEvent" AND r."lineCount" = e."fromLine"
      AND r."inboxCount" = coalesce(e."inboxRead", r."inboxCount")
    RETURNING r.id, e."endEvent", e.events
  ), events AS (
    INSERT INTO "EventChunk" ("runId", "endEvent", body) SELECT * FROM fenced WHERE events IS NOT NULL
  ), log AS (
    INSERT INTO "LogChunk" ("runId", "endLine", "stepEndLine", step, body)
    SELECT * FROM json_to_recordset($2::text::json) AS chunk (id text, "endLine" int, "stepEndLine" int, step text, body text)
    WHERE id IN (SELECT id FROM fenced)
  )
  SELECT id FROM fenced`;

/** The function that it returns joins the next group commit, and is false when the fence refused the entry. */
export function groupCommitter(store: Store): (commit: Commit) => Promise<boolean> {
  const { database, bus } = store;
  return batched(async (commits: Commit[]) => {
    const movers = commits.filter(({ movesSlot }) => movesSlot).map(({ run }) => run.id);
    const hasWatchedEnd = commits.some(({ isWatchedEnd }) => isWatchedEnd);
    const needsMore =
      hasWatchedEnd ||
      movers.length > 0 ||
      commits.some(
        ({ reviews, heals, mail, artifacts }) => heals || reviews.length + mail.length + artifacts.length > 0,
      );
    async function writeAll(sql: Sql): Promise<Set<string>> {
      if (movers.length > 0) await lockSlots(sql);
      const ids = await write(sql, commits);
      const settled = movers.filter((id) => ids.has(id));
      if (settled.length > 0) await passSlotsOn(store, sql, settled);
      for (const { to, message } of mailIn(commits, ids)) await leaveMessage(store, sql, to, message);
      return ids;
    }
    const written = await (needsMore ? database.transaction(writeAll) : write(database, commits));
    for (const { run } of commits) {
      if (!written.has(run.id)) continue;
      bus.publish({ type: 'run', id: run.id, status: run.status, ...(run.events === null && { onlyLines: true }) });
    }
    const addressees = new Set(mailIn(commits, written).map(({ to }) => to));
    for (const id of addressees) bus.publish({ type: 'inbox', id });
    if (movers.length + addressees.size > 0) bus.publish({ type: 'jobs' });
    if (hasWatchedEnd) bus.publish({ type: 'events' });
    return commits.map(({ run }) => written.has(run.id));
  });
}

function mailIn(commits: Commit[], written: Set<string>): Letter[] {
  return commits.flatMap(({ run, mail }) => (written.has(run.id) ? mail : []));
}

async function write(sql: Sql, commits: Commit[]): Promise<Set<string>> {
  const runs = commits.map(({ run }) => run);
  const log = commits.flatMap(({ run, log }) => log.map((chunk) => ({ id: run.id, ...chunk })));
  const values = [JSON.stringify(runs), JSON.stringify(log), runs.map(({ id }) => id)];
  const written = new Set((await sql.query<{ id: string }>(COMMIT, values, 'commit')).map(({ id }) => id));

  for (const { run, reviews, artifacts } of commits) {
    if (!written.has(run.id)) continue;
    for (const event of reviews) await writeReview(sql, run.id, event);
    for (const event of artifacts) await writeArtifact(sql, run.id, event);
  }
  await writeRunEnds(
    sql,
    commits.flatMap(({ run, isWatchedEnd }) => (isWatchedEnd && written.has(run.id) ? run.id : [])),
  );
  await writeHeals(
    sql,
    commits.flatMap(({ run, heals }) => (heals && written.has(run.id) ? [{ runId: run.id, ...heals }] : [])),
  );
  return written;
}
