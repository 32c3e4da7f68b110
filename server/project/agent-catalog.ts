import type { AgentDefinition } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import { UserError } from '@/server/platform/errors';
import type { Project } from './project';

/** Every agent that some step could call: the shared ones and the built-ins, then those declared inside routines. */
export function allAgents(project: Project): AgentDefinition[] {
  return [...project.agents.values(), ...[...project.routines.values()].flatMap(({ ownAgents }) => ownAgents ?? [])];
}

/** The names of the routines that call this very agent, and not another of its name. */
export function callersOf(project: Project, { name, source }: AgentDefinition): string[] {
  return [...project.routines.values()]
    .filter(({ calledAgents }) => calledAgents?.some((called) => called.name === name && called.source === source))
    .map((file) => file.name);
}

/** The first of that name among `agents`, or an error that says where it went. */
export function findAgent(project: Project, name: string, agents: AgentDefinition[]): AgentDefinition {
  const agent = agents.find((candidate) => candidate.name === name);
  if (agent) return agent;
  const brokenFile = project.context.brokenAgents?.get(name);
  if (brokenFile)
    throw new UserError('invalid', `Agent "${name}" has errors. "routinely lint ${brokenFile}" shows them.`);
  const names = agents.map((other) => other.name);
  const advice = didYouMean(name, names) || ' "routinely list-agents" shows those that exist.';
  throw new UserError('not-found', `There is no agent "${name}".${advice}`);
}

/** What was ignored or changed when the agent's own file was read. */
export function warningsOf({ agentWarnings }: Project, { source }: AgentDefinition): string[] {
  return (agentWarnings.get(source) ?? []).map(({ line, message }) => `Line ${line}: ${message}`);
}
