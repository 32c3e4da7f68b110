import type { ModelAgent } from '@/lib/routine/model';
import { commonGrant, rulesOf, type ToolGrant } from '@/lib/routine/tool-list';

// `routinely run -p`: a routine of one step, which exists only in its run's snapshot.

/** What a prompt is sent to. The prompt itself is the run's input. */
export interface PromptTarget {
  agent?: string;
  /** The name of a command or skill. */
  command?: string;
  allowedTools?: string[];
}

export const PROMPT_OUTPUT = 'answer';

/** `/review 12` is the command "review" with "12". `/etc/hosts is what?` is only a prompt. */
export function readPrompt(text: string): { command?: string; prompt: string } {
  const [whole, command] = /^\/([\p{L}\p{M}\p{N}_.:-]+)(?:\s+|$)/u.exec(text) ?? [];
  return { command, prompt: text.slice(whole?.length) };
}

/** The tools are all that it keeps, and need no approval. None is added to those that it has. */
export function limitedTo(agent: ModelAgent, allowed: ToolGrant): ModelAgent {
  const { tools, only } = commonGrant(allowed, { tools: agent.tools, only: agent.only ?? [] });
  return { ...agent, tools, only, approved: rulesOf({ tools, only }) };
}

/** A command on top of another agent than its own keeps the limits of that agent. */
export function withTask(agent: ModelAgent, command: ModelAgent): ModelAgent {
  const { tools, only } = commonGrant(
    { tools: agent.tools, only: agent.only ?? [] },
    { tools: command.tools, only: command.only ?? [] },
  );
  const both = (list: 'ask' | 'deny') => [...agent.permissions[list], ...command.permissions[list]];
  const permissions = { allow: agent.permissions.allow, ask: both('ask'), deny: both('deny') };
  const writePaths = command.writePaths?.length === 0 ? [] : agent.writePaths;
  return { ...agent, tools, only, permissions, writePaths, task: command.task, inputSchema: command.inputSchema };
}

/** The routine's text, and the agent as that text calls it: the prompt is its message, whatever inputs it takes otherwise. */
export function planPrompt(agent: ModelAgent): { source: string; agent: ModelAgent } {
  const inputSchema = agent.task ? agent.inputSchema : { type: 'string' };
  const source = `description: A prompt from the command line.
inputs:
  prompt: { type: string }
workflow:
  - step: prompt
    agent: ${JSON.stringify(agent.name)}
    inputs: { arguments: "{{ inputs.prompt }}" }
outputs:
  ${PROMPT_OUTPUT}: "{{ workflow.prompt.output }}"
`;
  return { source, agent: { ...agent, inputSchema } };
}
