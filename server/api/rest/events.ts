import { Hono } from 'hono';
import { z } from 'zod';
import { parseJson } from '@/lib/json';
import { UserError } from '@/server/platform/errors';
import type { App } from '@/server/services/app';
import { receiveWebhook } from '@/server/services/triggers/webhook';
import { readBody, readJsonBody } from '../body';
import type { Http, HttpContext } from '../http-context';
import { deliveryFilter, eventFilter, newEvent } from '../routers/events';
import { authorised } from '../trpc';
import { procedures } from './procedures';
import { queryOf } from './query';

/** `emit` calls the name `event`, and a stored event calls it `name`. */
export const eventBody = newEvent
  .extend({
    event: z.string().optional().describe("The event's name. Give this or `name`."),
    name: z.string().optional(),
  })
  .refine(({ event, name }) => (event ?? name) !== undefined, { path: ['event'], message: 'is required' })
  .meta({ anyOf: [{ required: ['event'] }, { required: ['name'] }], examples: [{ event: 'built', payload: {} }] });

export const restEvents = new Hono<Http>()
  .post('/events', async (c) => {
    authorised(c.var.context.actor, 'operator');
    const { event, ...body } = eventBody.parse(await readJsonBody(c.env.incoming, parseJson));
    const request = newEvent.parse({ name: event, ...body });
    return c.json(await procedures(c).events.emit({ ...request, idempotencyKey: c.req.header('idempotency-key') }));
  })
  .get('/events', async (c) =>
    c.json(await procedures(c).events.list(eventFilter.parse(queryOf(c, 'after', 'cursor', 'limit')))),
  )
  .get('/events/:id', async (c) => c.json(await procedures(c).events.get(c.req.param())))
  .get('/deliveries', async (c) =>
    c.json(await procedures(c).events.deliveries(deliveryFilter.parse(queryOf(c, 'limit')))),
  );

/** Open without sign-in: the sender proves itself to the routine's trigger. */
export async function answerWebhook(app: App, c: HttpContext): Promise<Response> {
  c.header('cache-control', 'no-store');
  const request = { headers: c.req.header(), body: await readBody(c.env.incoming) };
  const { outcome, reason, run } = await receiveWebhook(app, c.req.param('routine') ?? '', request);
  // An error, so that the sender shows it and offers to deliver again.
  if (outcome === 'failed') throw new UserError('invalid', reason ?? '');
  return c.json({ outcome, reason: reason ?? null, run: run ?? null }, outcome === 'started' ? 202 : 200);
}
