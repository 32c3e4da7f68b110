import { z } from 'zod';
import { ownValue, textOf } from '@/lib/json';
import { AGENT_TOOL } from '@/lib/permissions/rules';
import { summaryOf } from '@/lib/routine/agent-summary';
import type { ModelAgent } from '@/lib/routine/model';
import { asSubagentOf } from '@/lib/routine/subagents';
import type { CallContext, CallResult } from '@/server/engine/agent';
import { speakingAs } from './speaker';
import { defineTool } from './tools/define';
import type { Tool } from './tools/tool';

const DESCRIPTION_LENGTH = 1_000;

type Converse = (subagent: ModelAgent, prompt: string, context: CallContext, id: string) => Promise<CallResult>;

/** The Agent tool, if `parent` has subagents. Each conversation is stored under the key of the call that began it. */
export function subagentTools(parent: ModelAgent, { agents }: CallContext, converse: Converse): Tool[] {
  const subagents = (parent.tools.includes(AGENT_TOOL) ? (parent.subagents ?? []) : []).flatMap((name) => {
    const agent = ownValue(agents, name);
    return agent?.kind === 'model' ? asSubagentOf(parent, agent) : [];
  });
  const usual = subagents.find(({ name }) => name === 'general-purpose') ?? subagents[0];
  if (!usual) return [];
  // Claude Code's own are Explore and Plan, and prompts written for it say so.
  const find = (wanted = usual.name) =>
    subagents.find(({ name }) => name === wanted) ?? subagents.find(({ name }) => name === wanted.toLowerCase());
  const lines = subagents.map(summaryOf).map(({ name, description, tools }) => {
    return `- ${name}: ${description.slice(0, DESCRIPTION_LENGTH).toWellFormed()} (tools: ${tools.join(', ') || 'none'})`;
  });

  const tool = defineTool({
    name: AGENT_TOOL,
    description:
      'Hands a task to a subagent, and gives its final answer. It sees only your prompt, so say all that it needs and ' +
      `what to report. Several calls in one reply run together. The subagents are:\n${lines.join('\n')}`,
    // It does nothing itself, and what its subagent does is guarded and stored call by call.
    readOnly: true,
    staysInRun: true,
    input: z.object({
      description: z.string().optional().describe('The task in three to five words.'),
      prompt: z.string().min(1),
      subagent_type: z.string().optional().describe(`By default ${usual.name}.`),
      model: z.enum(['haiku', 'sonnet', 'opus']).optional().describe("In place of the subagent's own."),
    }),
    access: ({ subagent_type: wanted }) => ({ kind: 'agent', name: find(wanted)?.name ?? String(wanted) }),
    async run({ prompt, subagent_type: wanted, model }, { context, key = '' }) {
      const agent = find(wanted);
      if (!agent) {
        const names = subagents.map(({ name }) => name).join(', ');
        return { text: `There is no subagent "${wanted}". Yours are ${names}.`, isError: true };
      }
      const id = `${agent.name}-${key.split(' ').at(-1)}`;
      const own = speakingAs(agent.name, { ...context.within(key), rung: 0 });
      const { output = '', failure } = await converse({ ...agent, model: model ?? agent.model }, prompt, own, id);
      return failure ? { text: `The subagent failed. ${failure.message}`, isError: true } : { text: textOf(output) };
    },
  });
  return [tool];
}
