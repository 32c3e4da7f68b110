import { Hono } from 'hono';
import { z } from 'zod';
import { readJsonBody } from '../body';
import type { Http, HttpContext } from '../http-context';
import { environment } from '../routers/inputs';
import { authorised } from '../trpc';
import { procedures } from './procedures';

export const secretPlace = z.object({ environment, name: z.string() });
export const secretBody = z.strictObject({ value: z.string() });

/** The role comes first, so that a stranger learns nothing from a 400. */
function placeIn(c: HttpContext): z.infer<typeof secretPlace> {
  authorised(c.var.context.actor, 'admin');
  return secretPlace.parse(c.req.param());
}

export const restSecrets = new Hono<Http>()
  .get('/', async (c) => c.json(await procedures(c).secrets.list()))
  .put('/:environment/:name', async (c) => {
    const named = placeIn(c);
    await procedures(c).secrets.set({ ...named, ...secretBody.parse(await readJsonBody(c.env.incoming)) });
    return c.json(named);
  })
  .delete('/:environment/:name', async (c) => {
    const named = placeIn(c);
    await procedures(c).secrets.remove(named);
    return c.json(named);
  });
