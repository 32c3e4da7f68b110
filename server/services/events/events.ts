import type { Json } from '@/lib/json';
import { objectionToEventName, objectionToPayload, type StreamEvent } from '@/lib/triggers/event';
import { eventOf } from '@/server/engine/events/stored-stream';
import { newRunId } from '@/server/engine/run-id';
import type { StreamEvent as EventRow } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { idempotencyOf } from '../runs/idempotency';
import { refuseDepth } from '../triggers/hook-request';
import { maskServerSecrets } from '../triggers/server-secrets';

/** A page ends early once its payloads pass this. */
const MAX_PAGE_LENGTH = 4 * 1024 * 1024;

export interface ListedEvent extends StreamEvent {
  /** Its place in the stream, for `after`. */
  number: number;
  /** Who sent it, or else the run that emitted it. */
  actor: string | null;
  run: string | null;
}

const listed = (row: EventRow): ListedEvent => ({
  ...eventOf(row),
  number: row.number,
  actor: row.actor,
  run: row.runId,
});

export interface EmitRequest {
  name: string;
  payload: Json;
  agent_role?: string | null;
  stage?: string | null;
  idempotencyKey?: string;
}

/** With a key that was used before, gives the event of that time. */
export async function emitEvent(app: App, actor: Actor, request: EmitRequest): Promise<ListedEvent> {
  const { name, payload, agent_role = null, stage = null, idempotencyKey } = request;
  refuseDepth(payload, 'The payload');
  const objection = objectionToEventName(name) ?? objectionToPayload(payload);
  if (objection) throw new UserError('invalid', objection);
  const inputs = maskServerSecrets(app, await app.project(), { payload, agent_role, stage });
  const { idempotencyKey: key, requestHash } = idempotencyOf(actor, { routine: { name }, inputs, idempotencyKey });
  const id = newRunId();
  await app.engine.events.append({ event_id: id, name, ...inputs, actor: actor.name, key, requestHash });
  const row = await app.database.prisma.streamEvent.findUniqueOrThrow({ where: key ? { key } : { id } });
  if (!key || row.requestHash === requestHash) return listed(row);
  throw new UserError('conflict', `This Idempotency-Key stored event ${row.id}, with other content. Use a new key.`);
}

export interface EventFilter {
  name?: string;
  agent_role?: string;
  stage?: string;
  run?: string;
  /** Those after this number, oldest first. Without it, the newest come first. */
  after?: number;
  cursor?: number | null;
  limit: number;
}

export async function listEvents(
  { database }: App,
  { name, agent_role, stage, run, after, cursor, limit }: EventFilter,
): Promise<{ items: ListedEvent[]; next_cursor: number | null }> {
  const isForward = after !== undefined;
  const where = { name, agentRole: agent_role, stage, runId: run };
  const rows: EventRow[] = [];
  // In small steps, since each payload may be a megabyte.
  for (let length = 0; rows.length < limit && length < MAX_PAGE_LENGTH; ) {
    const from = rows.at(-1)?.number ?? cursor ?? after;
    const take = Math.min(25, limit - rows.length);
    const more = await database.prisma.streamEvent.findMany({
      where: { ...where, number: isForward ? { gt: from } : { lt: from } },
      orderBy: { number: isForward ? 'asc' : 'desc' },
      take: take + 1,
    });
    rows.push(...more.slice(0, take));
    if (more.length <= take) return { items: rows.map(listed), next_cursor: null };
    length += more.reduce((sum, { payload }) => sum + payload.length, 0);
  }
  return { items: rows.map(listed), next_cursor: rows.at(-1)?.number ?? null };
}

export async function readEvent({ database }: App, id: string): Promise<ListedEvent> {
  const row = await database.prisma.streamEvent.findUnique({ where: { id } });
  if (row) return listed(row);
  throw new UserError('not-found', `There is no event "${id}". "routinely events list" shows the recent ones.`);
}
