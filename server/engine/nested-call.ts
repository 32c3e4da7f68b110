import type { Json } from '@/lib/json';
import type { AgentDefinition } from '@/lib/routine/model';
import { checkInputs, checkOutput } from '@/lib/routine/step-inputs';
import type { AgentLookup, CallContext, CallResult } from './agent';

/** Calls an agent from inside another call, with its contract checked both ways. */
export async function callWithin(
  context: CallContext,
  findAgent: AgentLookup,
  { key, agent, inputs }: { key: string; agent: AgentDefinition; inputs: Json },
): Promise<CallResult> {
  const given = checkInputs(agent, inputs);
  if (!given.ok) return { failure: { type: 'contract.input', message: given.message, effect: 'none' } };

  const code = findAgent(agent);
  const call = async (): Promise<CallResult> => code.call({ agent, inputs: given.value }, context.within(key));
  const unsafe = code.safety(given.value) === 'once' ? `the call of agent "${agent.name}"` : undefined;
  const keptCall = async (): Promise<CallResult> =>
    JSON.parse(await context.once(key, async () => ({ value: JSON.stringify(await call()) }), { unsafe }));
  // A model keeps its own turns. Any other agent is one effect.
  const result = await (agent.kind === 'model' ? call() : keptCall());
  if (result.failure) return result;

  const checked = checkOutput(agent, result.output);
  if (checked.ok) return { output: checked.value };
  return { output: result.output, failure: { type: 'contract.output', message: checked.message } };
}
