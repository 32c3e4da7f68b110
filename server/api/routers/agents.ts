import { z } from 'zod';
import type { Json } from '@/lib/json';
import { callAgent } from '@/server/services/agent-call';
import { listAgents } from '@/server/services/agents';
import { procedureFor, router } from '../trpc';
import { environment, jsonObject, name } from './inputs';

export const agentCall = z.strictObject({
  inputs: z.custom<Json>().default({}).describe("What the agent's contract asks for. It is data, and never rendered."),
  wait: z.boolean().default(true).describe('Answer once the run has ended or is parked.'),
  environment: environment.optional(),
  routine: name.optional().describe('The routine that declares the agent, where several have one of this name.'),
  routine_inputs: jsonObject.optional().describe("Those of that routine's inputs that the agent's `env` reads."),
});

export const agents = router({
  list: procedureFor('viewer').query(({ ctx }) => listAgents(ctx.app)),
  /** Most agents need `author`: see `whyOnlyAuthors`. */
  execute: procedureFor('operator')
    .input(agentCall.extend({ name, idempotencyKey: name.optional() }))
    .mutation(({ ctx, input, signal }) => callAgent(ctx.app, ctx.actor, { ...input, trigger: ctx.via }, signal)),
});
