import { Hono } from 'hono';
import type { Http, HttpContext } from '../http-context';
import { appRouter } from '../router';
import { ticksPage } from '../routers/schedules';
import { queryOf } from './query';

const procedures = (c: HttpContext) => appRouter.createCaller(c.var.context).schedules;

export const restSchedules = new Hono<Http>()
  .get('/', async (c) => c.json({ items: await procedures(c).list() }))
  .get('/:routine', async (c) => c.json(await procedures(c).get(c.req.param())))
  .get('/:routine/ticks', async (c) => {
    const page = ticksPage.parse(queryOf(c, 'limit'));
    return c.json(await procedures(c).ticks({ ...c.req.param(), ...page }));
  })
  .post('/:routine/pause', async (c) => c.json(await procedures(c).pause(c.req.param())))
  .post('/:routine/resume', async (c) => c.json(await procedures(c).resume(c.req.param())));
