import { Hono } from 'hono';
import { readJsonBody } from '../body';
import type { Http } from '../http-context';
import { agentCall } from '../routers/agents';
import { authorised } from '../trpc';
import { procedures } from './procedures';

export const restAgents = new Hono<Http>().post('/:name', async (c) => {
  authorised(c.var.context.actor, 'operator');
  const body = agentCall.parse(await readJsonBody(c.env.incoming));
  const { agents } = procedures(c, c.req.raw.signal);
  return c.json(await agents.execute({ ...body, ...c.req.param(), idempotencyKey: c.req.header('idempotency-key') }));
});
