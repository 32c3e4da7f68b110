import { Hono } from 'hono';
import { z } from 'zod';
import { readJsonBody } from '../body';
import type { Http } from '../http-context';
import { position } from '../routers/inputs';
import { pushed } from '../routers/publishing';
import { authorised } from '../trpc';
import { procedures } from './procedures';

export const rollbackBody = z
  .strictObject({
    to: position.describe('The publication to go back to. By default, the one before.'),
    from: position.describe('The publication that must be live.'),
  })
  .partial();

export const restPublishing = new Hono<Http>()
  .get('/protected', async (c) => c.json({ items: await procedures(c).publishing.list() }))
  .get('/protected/:name/publications', async (c) =>
    c.json({ items: await procedures(c).publishing.history(c.req.param()) }),
  )
  .post('/protected/:name/rollback', async (c) => {
    await procedures(c).publishing.rollback({
      ...rollbackBody.parse(await readJsonBody(c.env.incoming)),
      ...c.req.param(),
    });
    return c.json(await procedures(c).publishing.status(c.req.param()));
  })
  .get('/publish-requests/:id', async (c) => c.json(await procedures(c).publishing.get(c.req.param())))
  .post('/push', async (c) => {
    authorised(c.var.context.actor, 'author');
    return c.json(await procedures(c).publishing.push(pushed.parse(await readJsonBody(c.env.incoming))));
  });
