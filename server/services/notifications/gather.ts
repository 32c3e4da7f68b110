import type { Topic } from '@/lib/notifications/message';
import { PACES, pace } from '@/lib/notifications/pace';
import { newRunId } from '@/server/engine/run-id';
import type { Sql } from '@/server/platform/database/database';
import type { Channel } from '@/server/platform/database/generated/client';
import { inMilliseconds, timestamp } from '@/server/platform/database/times';
import type { App } from '../app';
import { readReachable, recipientsOf } from './audience';
import { type News, newsOf } from './news';

const BATCH = 200;

interface Bundle {
  channelId: string;
  recipient: string;
  topic: Topic;
  news: News[];
}

const RECENT = `
  SELECT id, "isSummary", ${inMilliseconds('"dueAt"')} AS "dueAt", tries FROM "Notice"
  WHERE "channelId" = $1 AND recipient = $2 AND topic = $3 AND "dueAt" > $4::text::timestamp FOR UPDATE`;

const ADD_NOTICE = `
  INSERT INTO "Notice" (id, "channelId", recipient, topic, "isSummary", status, "dueAt", "nextAt")
  VALUES ($1, $2, $3, $4, $5, 'waiting', $6::text::timestamp, $6::text::timestamp)`;

const ADD_ITEMS = `
  INSERT INTO "NoticeItem" ("noticeId", routine, title, detail, path, "reviewId")
  SELECT $1, * FROM json_to_recordset($2::text::json) AS item (routine text, title text, detail text, path text, review text)`;

/**
 * Turns a batch of happenings into notices, and says whether there was any. A happening is deleted in the commit of its
 * notices, so neither a crash nor a second server loses or doubles one.
 */
export async function gather(app: App): Promise<boolean> {
  const { database } = app;
  const happenings = await database.prisma.happening.findMany({ orderBy: { id: 'asc' }, take: BATCH });
  if (happenings.length === 0) return false;
  const people = await readReachable(app);
  const channels = await database.prisma.channel.findMany();
  // A run that failed, was resumed and failed again before anyone looked has one failure to tell.
  const distinct = new Map(
    happenings.map((it) => [`${it.event} ${it.subject} ${it.event === 'missed' && +it.at}`, it]),
  );
  const read = await Promise.all(
    [...distinct.values()].map(async (it) => ({ id: String(it.id), news: await newsOf(app, it) })),
  );

  await database.transaction(async (sql) => {
    // Servers take turns here, and no channel is removed meanwhile.
    const locked = await sql.query<Pick<Channel, 'id'>>('SELECT id FROM "Channel" ORDER BY id FOR NO KEY UPDATE', []);
    const deleted = await sql.query<{ id: string }>(
      'DELETE FROM "Happening" WHERE id = ANY($1::text[]::bigint[]) RETURNING id::text',
      [happenings.map(({ id }) => String(id))],
    );
    const taken = new Set(deleted.map(({ id }) => id));
    const fresh = read.flatMap(({ id, news }) => (news && taken.has(id) ? news : []));
    const bundles = new Map<string, Bundle>();
    for (const channel of channels.filter(({ id }) => locked.some((row) => row.id === id))) {
      for (const news of fresh) {
        for (const recipient of recipientsOf(channel, news, people)) {
          const key = `${channel.id} ${news.topic} ${recipient}`;
          if (!bundles.has(key)) bundles.set(key, { channelId: channel.id, recipient, topic: news.topic, news: [] });
          bundles.get(key)?.news.push(news);
        }
      }
    }
    for (const bundle of bundles.values()) await store(sql, bundle, app.engine.clock.now());
  });
  return true;
}

async function store(sql: Sql, { channelId, recipient, topic, news }: Bundle, now: number): Promise<void> {
  const destination = [channelId, recipient, topic];
  const recent = await sql.query<{ id: string; isSummary: boolean; dueAt: number; tries: number }>(RECENT, [
    ...destination,
    timestamp(now - PACES[topic].windowMs),
  ]);
  const items = news.map(({ item, review }) => ({ ...item, review: review?.id }));
  const open = recent.find(({ isSummary, tries }) => isSummary && tries === 0);
  if (open) return void (await sql.query(ADD_ITEMS, [open.id, JSON.stringify(items)]));

  const { isSummary, dueAt } = pace(topic, items.length, recent, now);
  for (const share of isSummary ? [items] : items.map((item) => [item])) {
    // Such ids sort by time, which keeps the notices of one moment in order.
    const id = newRunId();
    await sql.query(ADD_NOTICE, [id, ...destination, isSummary, timestamp(dueAt)]);
    await sql.query(ADD_ITEMS, [id, JSON.stringify(share)]);
  }
}
