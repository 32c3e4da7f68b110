import { z } from 'zod';
import type { Json } from '@/lib/json';
import { OUTCOMES } from '@/lib/triggers/delivery';
import { MAX_LABEL_LENGTH } from '@/lib/triggers/event';
import { TRIGGER_TYPES } from '@/lib/triggers/trigger';
import { emitEvent, listEvents, readEvent } from '@/server/services/events/events';
import { listDeliveries, readDelivery, readTriggerData } from '@/server/services/triggers/deliveries';
import { procedureFor, router } from '../trpc';
import { name, position } from './inputs';

const byId = z.object({ id: name });
const limit = z.number().int().min(1).max(1_000).default(50);
const label = name.max(MAX_LABEL_LENGTH).nullish();

export const newEvent = z.strictObject({
  name: z.string(),
  payload: z.custom<Json>().default(null),
  agent_role: label,
  stage: label,
});

export const eventFilter = z.strictObject({
  name: name.optional(),
  agent_role: name.optional(),
  stage: name.optional(),
  run: name.optional(),
  after: position.optional(),
  cursor: position.nullish(),
  limit,
});

export const deliveryFilter = z.strictObject({
  routine: name.optional(),
  outcome: z.enum(OUTCOMES).optional(),
  type: z.enum(TRIGGER_TYPES).optional(),
  source: name.optional(),
  cursor: name.nullish(),
  limit,
});

export const events = router({
  emit: procedureFor('operator')
    .input(newEvent.extend({ idempotencyKey: name.optional() }))
    .mutation(({ ctx, input }) => emitEvent(ctx.app, ctx.actor, input)),
  list: procedureFor('viewer')
    .input(eventFilter.strip())
    .query(({ ctx, input }) => listEvents(ctx.app, input)),
  get: procedureFor('viewer')
    .input(byId)
    .query(({ ctx, input }) => readEvent(ctx.app, input.id)),
  deliveries: procedureFor('viewer')
    .input(deliveryFilter.strip())
    .query(({ ctx, input }) => listDeliveries(ctx.app, input)),
  delivery: procedureFor('viewer')
    .input(byId)
    .query(({ ctx, input }) => readDelivery(ctx.app, input.id)),
  causeOfRun: procedureFor('viewer')
    .input(byId)
    .query(({ ctx, input }) => readTriggerData(ctx.app, input.id)),
  /** Where senders reach this server, if it was told. */
  publicUrl: procedureFor('viewer').query(({ ctx }) => ctx.app.settings.publicUrl ?? null),
});
