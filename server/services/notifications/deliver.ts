import type { NoticeStatus } from '@/lib/notifications/channel';
import { compose, type Message, type Topic } from '@/lib/notifications/message';
import { MAX_RETRY_AFTER_MS, retryDelay } from '@/lib/notifications/pace';
import { timestamp } from '@/server/platform/database/times';
import type { App } from '../app';
import { originOfLinks, send } from './send';

/** Longer than a try can take. If its sender dies, another server takes the notice after this. */
const LEASE_MS = 60_000;

interface Claim {
  id: string;
  recipient: string;
  topic: Topic;
  tries: number;
}

const CLAIM = `
  UPDATE "Notice" SET tries = tries + 1, "nextAt" = $3::text::timestamp WHERE id = (
    SELECT n.id FROM "Notice" n JOIN "Channel" c ON c.id = n."channelId"
    WHERE c.id = $1 AND n."nextAt" <= $2::text::timestamp AND (c."heldUntil" IS NULL OR c."heldUntil" <= $2::text::timestamp)
    ORDER BY n."nextAt", n.id LIMIT 1 FOR UPDATE OF n SKIP LOCKED)
  RETURNING id, recipient, topic, tries`;

const STILL_NEWS = `
  FROM "NoticeItem" i LEFT JOIN "Review" r ON r.id = i."reviewId"
  WHERE i."noticeId" = $1 AND r."closedAt" IS NULL`;

/** Tries the channel's next notice that is due, and says whether there was one. */
export async function deliverNext(app: App, channelId: string, stopping: AbortSignal): Promise<boolean> {
  const { prisma } = app.database;
  const { clock } = app.engine;
  const [claim] = await app.database.query<Claim>(CLAIM, [
    channelId,
    timestamp(clock.now()),
    timestamp(clock.now() + LEASE_MS),
  ]);
  const channel = claim && (await prisma.channel.findUnique({ where: { id: channelId } }));
  if (!claim || !channel) return false;
  const { id, recipient, tries } = claim;

  async function record(status: NoticeStatus, reason: string | null, nextAt: Date | null = null): Promise<true> {
    // The count of tries fences off a sender whose lease ran out.
    await prisma.notice.updateMany({ where: { id, tries }, data: { status, reason, nextAt } });
    app.bus.publish({ type: 'notifications' });
    return true;
  }

  const message = await messageOf(app, claim);
  if (!message) return record('dropped', 'The review closed before this was delivered.');
  const refusal = await send(app, channel, { id, to: recipient, message }, stopping);
  if (!refusal) return record('sent', null);
  if (stopping.aborted) return record('retrying', 'The server stopped while it was sending.', new Date(clock.now()));

  const askedMs = refusal.isPermanent ? 0 : Math.min(refusal.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
  // A rate limit is on the webhook, not on one message.
  if (askedMs > 0)
    await prisma.channel.updateMany({ where: { id: channelId }, data: { heldUntil: new Date(clock.now() + askedMs) } });
  const delayMs = refusal.isPermanent ? undefined : retryDelay(tries);
  if (delayMs === undefined) return record('failed', refusal.reason);
  return record('retrying', refusal.reason, new Date(clock.now() + Math.max(delayMs, askedMs)));
}

async function messageOf(app: App, { id, topic }: Claim): Promise<Message | undefined> {
  const routines = await app.database.query<{ routine: string; count: number; first: string }>(
    `SELECT i.routine, count(*)::int AS count, min(i.id)::text AS first ${STILL_NEWS} GROUP BY i.routine ORDER BY min(i.id)`,
    [id],
  );
  const first =
    routines[0] && (await app.database.prisma.noticeItem.findUnique({ where: { id: BigInt(routines[0].first) } }));
  if (!first) return undefined;
  return compose(
    topic,
    first,
    routines.map(({ routine, count }) => [routine, count]),
    await originOfLinks(app),
  );
}
