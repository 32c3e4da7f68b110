import { randomUUID } from 'node:crypto';
import type { Proposal, PublishRequest } from '@/lib/publishing/publishing';
import type { Replay } from '@/lib/replay/replay';
import { refusalToVote } from '@/lib/review/voting';
import { hasRole } from '@/lib/roles';
import type { Sql } from '@/server/platform/database/database';
import { timestamp } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { asOnlyWriter, newestVersion, recordDisk } from '../files/ledger';
import { changeFolder, readEditable } from '../files/write';
import { replayDraft } from '../replay/replay';
import { closeReview } from '../reviews/close';
import { readTally, readVoters, voterFor } from '../reviews/votes';
import { withoutPrivateTexts } from './changes';
import { type Asked, lapseStale, openRequests } from './lapse';
import { liveProject, readLiveProject } from './live';
import { propose } from './proposal';
import { requireGuarded } from './publications';
import { testedProposal } from './tests';

function shownTo<Shown extends Proposal>(actor: Actor, proposal: Shown): Shown {
  if (hasRole(actor.role, 'operator')) return proposal;
  const { changes, replay } = proposal;
  // What a draft would give can hold the very settings that are withheld.
  const runs = replay?.runs.map((run) => ({ ...run, reason: null, error: null, outputs: [] }));
  return { ...proposal, changes: withoutPrivateTexts(changes), replay: replay && { ...replay, runs } };
}

/** Of the latest version, unless one is named. */
export async function previewRequest(
  app: App,
  actor: Actor,
  wanted: { name: string; version?: number },
): Promise<Proposal> {
  const guarded = await requireGuarded(app.database, wanted.name);
  const version = wanted.version ?? (await latestWithDisk(app, wanted.name));
  const plan = await propose(app.database, await liveProject(app), guarded, version);
  // Tests and replays take time, and only an author can ask for what they would show.
  if (!hasRole(actor.role, 'author')) return shownTo(actor, plan.proposal);
  const proposal = await testedProposal(app.engine, plan, { onlyLooks: true });
  return { ...proposal, replay: await replayOf(app, proposal) };
}

/** A change on disk that no server has noticed yet is the latest version. */
async function latestWithDisk(app: App, name: string): Promise<number> {
  const [editable, newest] = await Promise.all([readEditable(app, name), newestVersion(app.database, name)]);
  if (editable.state !== 'text' || editable.hash === newest.hash) return newest.number;
  return asOnlyWriter(app.database, async (sql) => {
    await recordDisk(sql, app.settings.projectDir, name);
    return (await newestVersion(sql, name)).number;
  });
}

/** `hash` is that of the preview which the caller saw. */
export async function requestPublication(
  app: App,
  actor: Actor,
  { name, version, hash, note }: { name: string; version: number; hash?: string; note?: string },
): Promise<{ id: string }> {
  const changed = new UserError(
    'conflict',
    'This has changed since you saw it, so nothing was asked. Look at it again.',
  );
  const seen = await propose(app.database, await liveProject(app), await requireGuarded(app.database, name), version);
  if (hash !== undefined && hash !== seen.proposal.hash) throw changed;
  const { refusal, checks } = await testedProposal(app.engine, seen);
  if (refusal) throw new UserError('conflict', `Version ${version} of "${name}" cannot be published. ${refusal}`);
  const id = await changeFolder(app, async (sql, dir) => {
    const guarded = await requireGuarded(sql, name);
    await recordDisk(sql, dir, name);
    const { proposal } = await propose(sql, await readLiveProject(app, sql, await app.project()), guarded, version);
    if (proposal.hash !== seen.proposal.hash || proposal.refusal) throw changed;
    return openRequest(sql, actor, { ...proposal, checks }, guarded.live.number, note);
  });
  await attachReplay(app, id);
  app.bus.publish({ type: 'reviews' });
  return { id };
}

/** Asking again for the same gives the open request, which the second asker then cannot approve either. */
export async function openRequest(
  sql: Sql,
  actor: Actor,
  proposal: Proposal,
  base: number,
  note?: string,
): Promise<string> {
  const { routine, version, hash, approvals, authors } = proposal;
  const same = (await openRequests(sql, routine)).find(({ asked }) => asked.proposal.hash === hash);
  if (same) {
    await sql.query('UPDATE "Review" SET barred = array_append(array_remove(barred, $2), $2) WHERE id = $1', [
      same.id,
      actor.name,
    ]);
    return same.id;
  }
  const id = `publish-${randomUUID().replaceAll('-', '').slice(0, 12)}`;
  const asked: Asked = { proposal, base, requestedBy: actor.name, note: note || null };
  const barred = [...new Set([actor.name, ...authors])];
  await sql.query(
    `INSERT INTO "Review" (id, routine, step, kind, title, report, "createdAt", quorum, barred)
     VALUES ($1, $2, '', 'publish', $3, $4, $5::text::timestamp, $6, $7::text[])`,
    [
      id,
      routine,
      `Publish version ${version} of ${routine}`,
      JSON.stringify(asked),
      timestamp(Date.now()),
      approvals,
      barred,
    ],
  );
  await audit({ database: sql }, actor, {
    action: 'publish.requested',
    subject: routine,
    detail: { request: id, version, hash },
  });
  return id;
}

async function readRequest({ database }: App, id: string) {
  const review = await database.prisma.review.findUnique({ where: { id, kind: 'publish' } });
  if (review) return { review, asked: JSON.parse(review.report ?? '') as Asked };
  throw new UserError(
    'not-found',
    `There is no publish request "${id}". "routinely reviews list" shows the open ones.`,
  );
}

/** Nothing for a version with errors. A replay stops no request, not even by a fault of its own. */
async function replayOf(app: App, { routine: name, version }: Proposal): Promise<Replay | undefined> {
  return replayDraft(app, { name, version }).catch((error) => {
    if (!(error instanceof UserError)) warn(`cannot replay version ${version} of ${name}`, error);
    return undefined;
  });
}

/** After the request's transaction, which would keep others from the database meanwhile. */
export async function attachReplay(app: App, id: string): Promise<void> {
  const { asked } = await readRequest(app, id);
  const proposal = { ...asked.proposal, replay: await replayOf(app, asked.proposal) };
  await app.database.prisma.review.update({ where: { id }, data: { report: JSON.stringify({ ...asked, proposal }) } });
}

const STATES: Record<string, PublishRequest['state']> = {
  approve: 'published',
  reject: 'rejected',
  withdrawn: 'withdrawn',
};

export async function describeRequest(app: App, actor: Actor, id: string): Promise<PublishRequest> {
  await lapseStale(app, (await readRequest(app, id)).review.routine);
  const { review, asked } = await readRequest(app, id);
  const { closedAt, closedBy, comment, outcome } = review;
  const { votes } = await readTally(app, review, asked.proposal.hash);
  const counted = votes.filter(({ lapsed }) => closedAt || !lapsed);
  const hasVoted = counted.some(({ who }) => who === actor.name);
  const refusal = refusalToVote(review, voterFor(actor, await readVoters(app)), 'approve');
  return shownTo(actor, {
    ...asked.proposal,
    ...{ id, requestedBy: asked.requestedBy, note: asked.note, createdAt: review.createdAt.toISOString() },
    state: closedAt ? (STATES[outcome ?? ''] ?? 'lapsed') : 'open',
    closed: closedAt && { at: closedAt.toISOString(), by: closedBy, comment },
    votes: counted.map(({ who, at, comment }) => ({ who, at, comment })),
    voteRefusal: closedAt ? 'It is closed.' : (refusal ?? (hasVoted ? 'You have approved this.' : null)),
  });
}

export async function withdrawRequest(app: App, actor: Actor, id: string): Promise<void> {
  const { review, asked } = await readRequest(app, id);
  if (asked.requestedBy !== actor.name && !hasRole(actor.role, 'admin'))
    throw new UserError(
      'forbidden',
      `Only ${asked.requestedBy} or an admin can withdraw this request. You can reject it.`,
    );
  await app.database.transaction(async (sql) => {
    await closeReview(sql, id, { outcome: 'withdrawn', by: actor.name });
    await audit({ database: sql }, actor, {
      action: 'publish.withdrawn',
      subject: review.routine,
      detail: { request: id },
    });
  });
  app.bus.publish({ type: 'reviews' });
  app.bus.publish({ type: 'project' });
}
