import { Hono } from 'hono';
import { personReport } from '@/lib/person-report';
import { readJsonBody } from '../body';
import type { Http } from '../http-context';
import { procedures } from './procedures';

type Invitation = Parameters<ReturnType<typeof procedures>['people']['invite']>[0];

/** For scripts that bring people on board, and take them off. */
export const restPeople = new Hono<Http>()
  .get('/people', async (c) => c.json({ items: (await procedures(c).people.directory()).people.map(personReport) }))
  .delete('/people/:person', async (c) => c.json({ removed: await procedures(c).people.remove(c.req.param()) }))
  .post('/invitations', async (c) =>
    c.json(await procedures(c).people.invite((await readJsonBody(c.env.incoming)) as Invitation)),
  );
