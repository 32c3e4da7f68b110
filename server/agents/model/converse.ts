import { OPENING_KEY, type Opening } from '@/lib/conversation/record';
import type { Json } from '@/lib/json';
import type { ModelAgent } from '@/lib/routine/model';
import type { CallContext, CallResult } from '@/server/engine/agent';
import { Calls } from './calls';
import { attachmentsOf } from './documents/attachments';
import { openGate, type Standing } from './guard/gate';
import { WriteLock } from './guard/write-lock';
import { type Company, Loop } from './loop';
import { openMcpTools } from './mcp/open';
import { systemPromptOf, toolsOf, userMessageOf } from './prompt';
import { stored } from './stored';
import { subagentTools } from './subagents';
import { builtInTools } from './tools';
import type { Tool } from './tools/tool';
import { pinModel, Turns } from './turns';

export interface Circumstances extends Standing {
  extraTools?: Tool[];
  company?: Company;
  /** Added to the system prompt. */
  briefing?: string;
}

/** Holds one conversation to its end. Called again with the same context, it replays what is stored and goes on. */
export async function converse(
  agent: ModelAgent,
  inputs: Json,
  context: CallContext,
  { extraTools = [], company, briefing, ...standing }: Circumstances = {},
): Promise<CallResult> {
  const choice = await pinModel(agent, context, context.rung ?? 0);
  if ('failure' in choice) return choice;

  const gate = await openGate(agent, context, standing);
  const mcp = await openMcpTools(agent, context);
  if (mcp.failure) return { failure: mcp.failure };
  try {
    const { sharing = { lock: new WriteLock() } } = standing;
    const delegating = subagentTools(agent, context, (subagent, prompt, own, id) =>
      converse(subagent, prompt, own, { parent: agent, id, sharing }),
    );
    const tools = [...builtInTools(agent.tools, context, choice.supports), ...delegating, ...mcp.tools, ...extraTools];
    const task = userMessageOf(agent, context.conceal(inputs));
    const { blocked, context: added } = await gate.onPrompt(task);
    if (blocked !== undefined) {
      return { failure: { type: 'outcome.declined', message: `A hook refused the task: ${blocked}`, effect: 'none' } };
    }
    const isNew = context.recorded(OPENING_KEY) === undefined;
    const files = isNew ? await attachmentsOf(agent, inputs, gate.scope, choice.supports) : [];
    if (files[0]?.isError) return { failure: { type: 'contract.input', message: files[0].text, effect: 'none' } };

    const opening = await stored(context, OPENING_KEY, async () => {
      for (const notice of (!standing.parent && context.models?.notices) || [])
        await context.log('system', `${notice}\n`);
      const attachments = [...files.map(({ text, media }) => ({ text, media })), ...(added ? [{ text: added }] : [])];
      const system = systemPromptOf(agent, tools.length > 0, context, briefing);
      const value: Opening = { agent: agent.name, system, tools: toolsOf(agent, tools), task, attachments };
      return { value };
    });
    const turns = new Turns(choice, context);
    return await new Loop(agent, opening, turns, new Calls(tools, gate, context), gate, context, company).run();
  } finally {
    await mcp.close();
  }
}
