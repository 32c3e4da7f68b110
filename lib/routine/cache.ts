import type { AgentDefinition, Routine } from './model';

/** The tools whose work does not depend on the project's files, and leaves them alone. */
const FILELESS_TOOLS = ['WebFetch', 'WebSearch', 'TodoWrite'];

const BUILT_IN_OBJECTIONS: Record<string, string> = {
  approval: 'asks a person each time',
  wait: 'waits, and a reused output would skip the wait',
  emit: 'emits an event, and a reused output would emit none',
  team: 'has members that work on files',
};

/** Why an earlier output cannot stand for a call of this agent, as words that follow its name. */
export function objectionToCache(agent: AgentDefinition): string | undefined {
  if (agent.kind === 'built-in') return BUILT_IN_OBJECTIONS[agent.name];
  if (agent.kind === 'routine') return agent.uncacheable;
  if (agent.kind === 'program') return undefined;
  if (agent.subagents?.length) return 'has subagents, which may work on files';
  const tool = agent.tools.find((name) => !FILELESS_TOOLS.includes(name) && !name.startsWith('mcp__'));
  return tool && `has the tool ${tool}, and files are no part of the cache's key`;
}

export function uncacheableIn({ steps, agents, artifacts }: Routine): string | undefined {
  if (artifacts) return 'has artifacts, and a reused output would not write them';
  const repairers = new Set(steps.flatMap(({ heal }) => (heal ? (heal.repair ?? []) : [])));
  for (const agent of Object.values(agents)) {
    const objection = repairers.has(agent.name) ? undefined : objectionToCache(agent);
    if (objection) return `calls "${agent.name}", which ${objection}`;
  }
  return undefined;
}
