import { mapValues } from '@/lib/collections';
import type { AgentDefinition } from '@/lib/routine/model';
import { inputsReadBy, type Surroundings } from '@/lib/routine/trial/surroundings';
import { allAgents, callersOf, warningsOf } from '@/server/project/agent-catalog';
import type { App } from './app';

export interface ListedAgent {
  agent: AgentDefinition;
  /** The routines that call it. */
  usedBy: string[];
  warnings: string[];
  /** The routine that declares it, if one does. */
  home?: Surroundings & { name: string };
}

export async function listAgents(app: App): Promise<{ agents: ListedAgent[]; brokenFiles: string[] }> {
  const project = await app.project();
  const routines = new Map([...project.routines.values()].map((routine) => [routine.file, routine]));
  const callable = [...project.context.agents.values()].filter(({ kind }) => kind === 'routine');
  const agents = [...new Set([...allAgents(project), ...callable])].map((agent) => {
    const file = agent.kind === 'routine' ? undefined : routines.get(agent.source);
    const home = file && {
      name: file.name,
      inputs: inputsReadBy(agent, file.routine?.inputs ?? {}),
      constraints: file.routine?.constraints.values ?? {},
    };
    return {
      agent: home ? agent : withoutEnvValues(agent),
      usedBy: callersOf(project, agent),
      warnings: warningsOf(project, agent),
      home,
    };
  });
  return { agents, brokenFiles: [...(project.context.brokenAgents?.values() ?? [])] };
}

/** A trial calls a shared agent by its name, so the values stay here. Its file may be one of the user's own folder. */
function withoutEnvValues(agent: AgentDefinition): AgentDefinition {
  if (agent.kind === 'model') return { ...agent, mcpServers: undefined };
  return agent.kind === 'program' ? { ...agent, env: mapValues(agent.env, () => '') } : agent;
}
