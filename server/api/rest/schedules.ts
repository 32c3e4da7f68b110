import { Hono } from 'hono';
import type { Http } from '../http-context';
import { ticksPage } from '../routers/schedules';
import { procedures } from './procedures';
import { queryOf } from './query';

export const restSchedules = new Hono<Http>()
  .get('/', async (c) => c.json({ items: await procedures(c).schedules.list() }))
  .get('/:routine', async (c) => c.json(await procedures(c).schedules.get(c.req.param())))
  .get('/:routine/ticks', async (c) => {
    const page = ticksPage.parse(queryOf(c, 'limit'));
    return c.json(await procedures(c).schedules.ticks({ ...c.req.param(), ...page }));
  })
  .post('/:routine/pause', async (c) => c.json(await procedures(c).schedules.pause(c.req.param())))
  .post('/:routine/resume', async (c) => c.json(await procedures(c).schedules.resume(c.req.param())));
