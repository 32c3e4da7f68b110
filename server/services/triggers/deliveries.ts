import type { JsonObject } from '@/lib/json';
import type { Delivery, Outcome, Verdict } from '@/lib/triggers/delivery';
import type { TriggerType } from '@/lib/triggers/trigger';
import { newRunId } from '@/server/engine/run-id';
import type { Delivery as DeliveryRow } from '@/server/platform/database/generated/client';
import { timestamp } from '@/server/platform/database/times';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import type { App } from '../app';

const MAX_DATA_LENGTH = 256 * 1024;
const MAX_TEXT_LENGTH = 2_000;

export interface NewDelivery extends Verdict {
  routine: string;
  type: TriggerType;
  /** Records with the same key are one, which counts only the refusals. */
  key?: string;
  subject?: string;
  sourceId?: string;
  data?: JsonObject;
  loopOf?: string;
}

// Of two servers that judge one event, the one that started a run has the last word.
const RECORD = `
  INSERT INTO "Delivery" AS d (id, key, routine, type, subject, "sourceId", outcome, reason, "runId", data, "loopOf", "createdAt")
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12::text::timestamp)
  ON CONFLICT (key) DO UPDATE SET
    count = d.count + (d.outcome = 'refused')::int,
    "createdAt" = excluded."createdAt", outcome = excluded.outcome, reason = excluded.reason, "runId" = excluded."runId",
    "loopOf" = excluded."loopOf"
  WHERE d."runId" IS NULL`;

/** Postgres takes no U+0000 in text. */
const storable = (text: string | undefined): string | null =>
  text?.slice(0, MAX_TEXT_LENGTH).replaceAll('\0', '').toWellFormed() ?? null;

export async function recordDelivery({ database, bus }: App, delivery: NewDelivery): Promise<void> {
  const { key, routine, type, subject, sourceId, outcome, reason, run, data, loopOf } = delivery;
  // A run keeps its own copy.
  const text = data && !run ? JSON.stringify(data) : undefined;
  const values = [
    ...[newRunId(), key ? sha256(JSON.stringify([routine, type, key])) : null, routine, type],
    ...[storable(subject), storable(sourceId), outcome, storable(reason), run ?? null],
    ...[text && text.length <= MAX_DATA_LENGTH ? text : null, loopOf ?? null, timestamp(Date.now())],
  ];
  await database.query(RECORD, values, 'record delivery');
  bus.publish({ type: 'deliveries' });
}

export interface DeliveryFilter {
  routine?: string;
  outcome?: Outcome;
  type?: TriggerType;
  /** The id of an event or of a run that ended, or a sender's own. */
  source?: string;
  cursor?: string | null;
  limit: number;
}

export async function listDeliveries(
  { database }: App,
  { routine, outcome, type, source, cursor, limit }: DeliveryFilter,
): Promise<{ items: Delivery[]; next_cursor: string | null }> {
  const rows = await database.prisma.delivery.findMany({
    where: { routine, outcome, type, sourceId: source, id: { lt: cursor ?? undefined } },
    orderBy: { id: 'desc' },
    take: limit + 1,
    omit: { data: true },
  });
  const items = rows.slice(0, limit).map(deliveryOf);
  return { items, next_cursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

function deliveryOf(row: Omit<DeliveryRow, 'data'>): Delivery {
  return {
    id: row.id,
    routine: row.routine,
    type: row.type as TriggerType,
    subject: row.subject,
    source_id: row.sourceId,
    outcome: row.outcome as Outcome,
    reason: row.reason,
    run: row.runId,
    count: row.count,
    timestamp: row.createdAt.toISOString(),
  };
}

/** With what the trigger saw, where that was kept. */
export async function readDelivery(app: App, id: string): Promise<Delivery & { data: JsonObject | null }> {
  const row = await app.database.prisma.delivery.findUnique({ where: { id } });
  if (!row) throw new UserError('not-found', `There is no delivery "${id}".`);
  const data = row.runId ? await readTriggerData(app, row.runId) : JSON.parse(row.data ?? 'null');
  return { ...deliveryOf(row), data };
}

/** What a run's templates see as `trigger`, beside its type. */
export async function readTriggerData({ database }: App, id: string): Promise<JsonObject | null> {
  const run = await database.prisma.run.findUnique({ where: { id }, select: { triggerData: true } });
  return JSON.parse(run?.triggerData ?? 'null');
}
