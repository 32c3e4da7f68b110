import type { JsonObject } from '@/lib/json';
import type { AgentDefinition, Routine } from './model';

/** The agents that may work in one call: its own or a team's, and their subagents at any depth. */
export function teamOf(agents: Routine['agents'], agent: string, inputs: JsonObject): AgentDefinition[] {
  const names = agent === 'team' ? [inputs.lead, inputs.members].flat() : [agent];
  const team = new Set(names.flatMap((name) => agents[String(name)] ?? []));
  // A set's iterator also visits what is added on the way.
  for (const member of team) {
    for (const name of (member.kind === 'model' && member.subagents) || []) if (agents[name]) team.add(agents[name]);
  }
  return [...team];
}
