import { modelSecretsOf } from '@/lib/providers/secrets';
import type { ModelAgent, ModelSetup, Routine } from '@/lib/routine/model';
import type { Project } from '@/server/project/project';
import { trustedSetup } from './trusted-setup';

export interface Pinned {
  /** With the secrets that its models need, and without its agents' untrusted hooks and servers. */
  routine: Routine;
  /** Present when the run can reach a model. */
  models?: ModelSetup;
  /** Why the run must not start. */
  refusal?: string;
}

export function modelAgentsOf(routine: Routine): ModelAgent[] {
  return Object.values(routine.agents).filter((agent) => agent.kind === 'model');
}

export function canReachModel({ settings }: Project, routine: Routine): boolean {
  return settings.diagnosisModel !== undefined || modelAgentsOf(routine).length > 0;
}

/** What a run takes along from the project for its models, as far as it is trusted at this moment. */
export function pinModels(project: Project, routine: Routine): Pinned {
  if (!canReachModel(project, routine)) return { routine };
  const { providers, defaultProvider, diagnosisModel } = project.settings;
  const { claude } = project;
  const given = modelAgentsOf(routine);
  const { agents, hooks, mcpServers, permissions, notices, refusal } = trustedSetup(project, given, routine.isPrompt);
  const models = {
    memory: given.some(({ memory }) => memory) ? claude.memory : '',
    memoryPaths: claude.memoryPaths,
    permissions,
    skills: given.some(({ tools }) => tools.includes('Skill')) ? claude.skills : [],
    ...{ hooks, mcpServers, providers, defaultProvider, diagnosisModel },
    notices: [...claude.notices, ...notices],
  };
  const diagnoser = diagnosisModel === undefined ? [] : [{ tools: [] }];
  const pinned = agents.map((agent) => [agent.name, agent]);
  return {
    routine: {
      ...routine,
      agents: { ...routine.agents, ...Object.fromEntries(pinned) },
      modelSecrets: modelSecretsOf([...agents, ...diagnoser], models),
    },
    models,
    refusal,
  };
}
