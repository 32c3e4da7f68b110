import { Hono } from 'hono';
import { z } from 'zod';
import type { Http, HttpContext } from './http-context';
import { appRouter } from './router';

const ticksQuery = z.strictObject({ cursor: z.string(), limit: z.string() }).partial();

const procedures = (c: HttpContext) => appRouter.createCaller(c.var.context).schedules;

export const restSchedules = new Hono<Http>()
  .get('/', async (c) => c.json({ items: await procedures(c).list() }))
  .get('/:routine', async (c) => c.json(await procedures(c).get(c.req.param())))
  .get('/:routine/ticks', async (c) => {
    const { cursor, limit } = ticksQuery.parse(c.req.query());
    const page = { cursor: cursor || undefined, limit: limit ? Number(limit) : undefined };
    return c.json(await procedures(c).ticks({ ...c.req.param(), ...page }));
  })
  .post('/:routine/pause', async (c) => c.json(await procedures(c).pause(c.req.param())))
  .post('/:routine/resume', async (c) => c.json(await procedures(c).resume(c.req.param())));
