import { READING_TOOLS } from '@/lib/permissions/rules';
import { LIBRARY_SOURCE } from '@/lib/routine/agent-summary';
import { envReferences } from '@/lib/routine/assemble';
import type { AgentDefinition } from '@/lib/routine/model';
import { inputReadBy } from '@/lib/routine/step-inputs';

/**
 * Why only an author may call this agent alone, as words that follow its name, or nothing if an operator may too. In a
 * routine, an author decides what an agent is given and what must be approved first. Alone, the caller does.
 * `home` names the routine that declares it.
 */
export function whyOnlyAuthors(agent: AgentDefinition, home?: string): string | undefined {
  if (agent.kind === 'built-in') return 'is a built-in';
  if (home !== undefined) return `belongs to the routine "${home}"`;
  if (agent.source === LIBRARY_SOURCE || agent.source.startsWith('~/')) return "is not one of the project's files";
  if (agent.kind === 'model') {
    const tool = agent.tools.find((name) => !READING_TOOLS.includes(name));
    return tool && `has the tool ${tool}, which a prompt can steer`;
  }
  if (agent.inputSchema?.additionalProperties || agent.inputSchema?.patternProperties)
    return 'takes inputs that its contract does not name';
  const references = envReferences(agent);
  if (references.some(({ segments: [root] }) => root.key === 'secrets')) return 'holds a secret';
  return references.some(inputReadBy) ? "takes its environment from the run's inputs" : undefined;
}
