import type { NoticeReport, NoticeStatus } from '@/lib/notifications/channel';
import { type Topic, titleOf } from '@/lib/notifications/message';
import { formatCount } from '@/lib/words';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import type { Check } from '../settings/checkup';

export async function listNotices(
  app: App,
  { channel, status, limit }: { channel?: string; status?: NoticeStatus; limit: number },
): Promise<NoticeReport[]> {
  const rows = await app.database.query<{ id: string; count: number; title: string }>(
    `SELECT n.id, (SELECT count(*)::int FROM "NoticeItem" WHERE "noticeId" = n.id) AS count,
       (SELECT title FROM "NoticeItem" WHERE "noticeId" = n.id ORDER BY id LIMIT 1) AS title
     FROM "Notice" n JOIN "Channel" c ON c.id = n."channelId"
     WHERE ($1::text IS NULL OR c.name = $1) AND ($2::text IS NULL OR n.status = $2)
     ORDER BY n."dueAt" DESC, n.id DESC LIMIT $3`,
    [channel ?? null, status ?? null, limit],
  );
  const contents = new Map(rows.map((row) => [row.id, row]));
  const notices = await app.database.prisma.notice.findMany({
    where: { id: { in: [...contents.keys()] } },
    orderBy: [{ dueAt: 'desc' }, { id: 'desc' }],
    include: { channel: { select: { name: true } } },
  });
  return notices.map(({ id, channel, recipient, topic, status, tries, reason, dueAt, nextAt }) => {
    const content = contents.get(id) ?? { count: 0, title: '' };
    return {
      id,
      channel: channel.name,
      recipient: recipient || null,
      title: titleOf(topic as Topic, content.count, content),
      status: status as NoticeStatus,
      tries,
      reason,
      due_at: dueAt.toISOString(),
      next_try_at: nextAt?.toISOString() ?? null,
    };
  });
}

/** A failed notice gets its tries afresh, and one that waits for its next try has that now. */
export async function resend(app: App, actor: Actor, id: string): Promise<{ id: string }> {
  const { notice } = app.database.prisma;
  const found = await notice.findUnique({ where: { id }, include: { channel: { select: { name: true } } } });
  if (!found)
    throw new UserError('not-found', 'There is no such delivery. "routinely notifications deliveries" lists them.');
  const { count } = await notice.updateMany({
    where: { id, status: { in: ['failed', 'retrying'] } },
    data: {
      status: 'waiting',
      nextAt: new Date(app.engine.clock.now()),
      tries: found.status === 'failed' ? 0 : undefined,
    },
  });
  if (count === 0)
    throw new UserError(
      'conflict',
      `Only a delivery that has failed can be sent again, and this one is ${found.status}.`,
    );
  app.bus.publish({ type: 'notifications' });
  await audit(app, actor, { action: 'notification.resent', subject: found.channel.name, detail: { id } });
  return { id };
}

const FAILURE_SHOWN_MS = 7 * 24 * 3_600_000;

// A failure is old news once the same destination has taken a later message.
const TROUBLE = `
  SELECT c.name AS channel, count(*)::int AS count, (array_agg(n.reason ORDER BY n."dueAt" DESC, n.id DESC))[1] AS reason
  FROM "Notice" n JOIN "Channel" c ON c.id = n."channelId"
  WHERE n.status = 'retrying' OR (n.status = 'failed' AND n."dueAt" > $1::text::timestamp AND NOT EXISTS (
    SELECT FROM "Notice" later
    WHERE later."channelId" = n."channelId" AND later.recipient = n.recipient AND later.status = 'sent' AND later."dueAt" > n."dueAt"))
  GROUP BY c.name ORDER BY c.name`;

/** One sentence for each channel that is not getting through. */
export async function listTrouble(app: App): Promise<string[]> {
  const since = new Date(app.engine.clock.now() - FAILURE_SHOWN_MS).toISOString();
  const rows = await app.database.query<{ channel: string; count: number; reason: string }>(TROUBLE, [since]);
  return rows.map(({ channel, count, reason }) => `"${channel}" has ${count} undelivered. ${reason}`);
}

/** Nothing while there is no channel. A reason may name a recipient, so only admins are given them. */
export async function checkNotifications(app: App, actor: Actor): Promise<Check[]> {
  const count = await app.database.prisma.channel.count();
  if (count === 0) return [];
  const trouble = await listTrouble(app);
  const channels = formatCount(count, 'channel');
  if (trouble.length === 0)
    return [{ name: 'notices', status: 'ok', message: `${channels}, with no failing delivery.`, advice: null }];
  const advice = [
    ...(actor.role === 'admin' ? trouble : []),
    '"routinely notifications deliveries" shows an admin each one.',
  ];
  return [
    {
      name: 'notices',
      status: 'warning',
      message: `${channels}, of which ${trouble.length} cannot deliver.`,
      advice: advice.join('\n'),
    },
  ];
}
