import { modelSecretsOf } from '@/lib/providers/secrets';
import type { ModelAgent, ModelSetup, Routine } from '@/lib/routine/model';
import { reachedFrom } from '@/server/engine/children/snapshots';
import { libraryRoutines } from '@/server/project/library-routines';
import type { Project, RoutineFile } from '@/server/project/project';
import { trustedSetup } from './trusted-setup';

export interface Pinned {
  /** With the secrets that its models need, and without its agents' untrusted hooks and servers. */
  routine: Routine;
  /** Present when the run can reach a model. */
  models?: ModelSetup;
  /** Every routine that it can call, at any depth. */
  children?: Map<RoutineFile, Pinned>;
  /** In the place of the project's, which a prompt has only if it is trusted. */
  networkAllow?: string[];
  /** Why the run must not start. */
  refusal?: string;
}

export function modelAgentsOf(routine: Routine): ModelAgent[] {
  return Object.values(routine.agents).filter((agent) => agent.kind === 'model');
}

function routinesBelow(project: Project, routine: Routine): RoutineFile[] {
  const reached = reachedFrom(routine, (name) => {
    const file = project.routines.get(name) ?? libraryRoutines().get(name);
    // What a published routine calls is looked up in its own project.
    return (
      file && {
        file,
        routine: file.routine && otherHome(project, file) ? { ...file.routine, agents: {} } : file.routine,
      }
    );
  });
  const own = [...reached.values()].map(({ file }) => file);
  const further = own.flatMap((file) => {
    const home = otherHome(project, file);
    return home ? routinesBelow(home, file.routine as Routine) : [];
  });
  // Where two have one name, the later one is that of this project.
  return [...further.filter((file) => !own.includes(file)), ...own];
}

/** The project of a routine that was published apart from this one. */
export function otherHome(project: Project, { home }: RoutineFile): Project | undefined {
  return home === project ? undefined : home;
}

function familyOf(project: Project, routine: Routine): Routine[] {
  return [routine, ...routinesBelow(project, routine).flatMap((file) => file.routine ?? [])];
}

export function canReachModel(project: Project, routine: Routine): boolean {
  // A stored run's own routine knows, even when the routines that it calls have changed since.
  if (routine.modelSecrets || project.settings.diagnosisModel !== undefined) return true;
  return familyOf(project, routine).some((member) => modelAgentsOf(member).length > 0);
}

/** What a run takes along from the project for its models, as far as it is trusted at this moment. */
export function pinModels(project: Project, routine: Routine): Pinned {
  const own = pinOwnModels(project, routine);
  const below = routinesBelow(project, routine);
  if (below.length === 0) return own;
  const children = new Map(
    below.map((file) => {
      const home = otherHome(project, file);
      return [file, home ? pinModels(home, file.routine as Routine) : pinOwnModels(project, file.routine as Routine)];
    }),
  );
  // A caller hands on what the models below it need.
  const withSecretsBelow = (pinned: Pinned): Pinned => {
    if (!pinned.models) return pinned;
    const members = [pinned, ...routinesBelow(project, pinned.routine).map((file) => children.get(file))];
    const modelSecrets = [...new Set(members.flatMap((member) => member?.routine.modelSecrets ?? []))];
    return { ...pinned, routine: { ...pinned.routine, modelSecrets } };
  };
  return {
    ...withSecretsBelow(own),
    children: new Map(
      [...children].map(([file, pinned]) => [file, otherHome(project, file) ? pinned : withSecretsBelow(pinned)]),
    ),
  };
}

function pinOwnModels(project: Project, routine: Routine): Pinned {
  if (!canReachModel(project, routine)) return { routine };
  const { providers, defaultProvider, diagnosisModel } = project.settings;
  const { claude } = project;
  const given = modelAgentsOf(routine);
  const { agents, hooks, mcpServers, permissions, networkAllow, notices, refusal } = trustedSetup(
    project,
    given,
    routine.isPrompt,
  );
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
    networkAllow,
    refusal,
  };
}
