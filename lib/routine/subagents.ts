import { AGENT_TOOL, parseRules } from '@/lib/permissions/rules';
import type { AgentDefinition, ModelAgent } from './model';
import { commonGrant } from './tool-list';

/** Those that Claude Code always offers. */
const USUAL_SUBAGENTS = ['general-purpose', 'explore', 'plan'];

/** The names under `subagents`, or in `tools: Agent(a, b)`. Nothing where the tool is listed with no names. */
export function listedSubagents({ subagents, only = [] }: ModelAgent): string[] | undefined {
  const named = parseRules(only).flatMap(({ tool, specifier }) => (tool === AGENT_TOOL && specifier) || []);
  return subagents ?? (named.length > 0 ? named : undefined);
}

/**
 * Whom an agent may call that lists the tool and no names. Claude Code offers every agent; here each would be pinned,
 * and one that lacks a key or trust would stop the run. So only those come along that its instructions mention.
 */
export function impliedSubagents(parent: ModelAgent, known: Iterable<AgentDefinition>): string[] {
  const text = [parent.description, parent.role, parent.systemPrompt, parent.task?.text].join('\n');
  const words = new Set(text.match(/[\w-]+/g));
  const isMentioned = (name: string): boolean =>
    /^[\w-]+$/.test(name) ? words.has(name) || words.has(`agent-${name}`) : text.includes(name);
  const mentioned = [...known].filter((it) => it.kind === 'model' && !it.task && isMentioned(it.name));
  return [...new Set([...USUAL_SUBAGENTS, ...mentioned.map(({ name }) => name)])].filter((it) => it !== parent.name);
}

/** It keeps the tools that both have, and calls no others. Paths and rules are held to the parent's call by call. */
export function asSubagentOf(parent: ModelAgent, agent: ModelAgent): ModelAgent {
  const { tools } = commonGrant({ tools: agent.tools, only: [] }, { tools: parent.tools, only: [] });
  const inherits = !agent.provider && (agent.model ?? 'inherit') === 'inherit';
  return {
    ...agent,
    tools: tools.filter((tool) => tool !== AGENT_TOOL),
    model: inherits ? parent.model : agent.model,
    provider: agent.provider ?? parent.provider,
    // A server of its own would be a program that its parent cannot start, even under a name that both know.
    mcpServers: parent.mcpServers,
    approved: parent.approved,
    inputSchema: undefined,
  };
}
