import type { Json } from '@/lib/json';
import { objectionToEventName, objectionToPayload } from '@/lib/triggers/event';
import type { Agent } from '@/server/engine/agent';
import { newRunId } from '@/server/engine/run-id';

type EmitInputs = { event: string; payload?: Json; agent_role?: string; stage?: string };

export const emitAgent: Agent = {
  safety: () => 'repeatable',
  async call({ inputs }, context) {
    const { stream, routine } = context.events();
    const given = context.conceal(inputs as EmitInputs);
    const { event: name, payload = null, agent_role = routine, stage = context.stepId } = given;
    const objection = objectionToEventName(name) ?? objectionToPayload(payload);
    if (objection) return { failure: { type: 'contract.input', message: objection, effect: 'none' } };

    // The id is committed before the event, so that after a crash the same event is offered again, and dropped.
    const id = await context.once('id', async () => ({ value: newRunId() }));
    await stream.append({ event_id: id, name, agent_role, stage, payload, runId: context.runId });
    if (!stream.isShared) await context.log('system', `With no database, only this run sees the event ${name}.\n`);
    return { output: id };
  },
};
