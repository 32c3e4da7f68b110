import { Hono } from 'hono';
import { readJsonBody } from '../body';
import type { Http } from '../http-context';
import { appRouter } from '../router';
import { agentCall } from '../routers/agents';
import { authorised } from '../trpc';

export const restAgents = new Hono<Http>().post('/:name', async (c) => {
  authorised(c.var.context.actor, 'operator');
  const body = agentCall.parse(await readJsonBody(c.env.incoming));
  const { agents } = appRouter.createCaller(c.var.context, { signal: c.req.raw.signal });
  return c.json(await agents.execute({ ...body, ...c.req.param(), idempotencyKey: c.req.header('idempotency-key') }));
});
