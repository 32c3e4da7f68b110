import type { ModelAgent, ModelSetup } from '@/lib/routine/model';
import { type Definition, isProjects, needsTrust } from '@/lib/trust/definition';
import { refusalOfProvider, siftGrant, siftHosts } from '@/lib/trust/grants';
import { type Sifted, siftByTrust } from '@/lib/trust/sift';
import type { Project } from '@/server/project/project';
import { idOf, readTrust } from '@/server/project/trust-store';

export function trustIn({ dir }: Project): (definition: Definition) => boolean {
  return (definition) => readTrust(dir, idOf(definition)) !== null;
}

/** What a launch may pin of the project's definitions for these agents. It needs no database. */
export function trustedSetup(
  project: Project,
  agents: ModelAgent[],
  isPrompt = false,
): Sifted & Pick<ModelSetup, 'permissions'> & { networkAllow: string[] } {
  const { claude, settings } = project;
  const [isTrusted, isDoubted] = [trustIn(project), isPrompt ? isProjects : needsTrust];
  // A checklist's agent is Markdown too, but it is part of the routine that was chosen.
  const isShared = ({ source }: ModelAgent) => [...project.agents.values()].some((it) => it.source === source);
  const own = agents.map((agent) =>
    isDoubted(agent) && (isPrompt || isShared(agent)) ? siftGrant(agent, agent.source, isTrusted) : { kept: agent },
  );
  const shared = isPrompt ? siftGrant(claude, '.claude/settings.json', isTrusted) : { kept: claude };
  const hosts = isPrompt ? siftHosts(settings.networkAllow, isTrusted) : { kept: settings.networkAllow };
  const offered = { hooks: agents.length > 0 ? claude.hooks : [], mcpServers: claude.mcpServers };
  const sifted = siftByTrust(
    offered,
    own.map(({ kept }) => kept),
    isTrusted,
    isDoubted,
  );

  const diagnosers = settings.diagnosisModel === undefined ? [] : [undefined];
  const providers = isPrompt ? [...agents.map(({ provider }) => provider), ...diagnosers] : [];
  const refusals = [
    ...providers.map((name) => refusalOfProvider(name, settings, isTrusted)),
    ...own.map(({ refusal }) => refusal),
    sifted.refusal,
  ];
  return {
    ...sifted,
    permissions: shared.kept.permissions,
    networkAllow: hosts.kept,
    notices: [...sifted.notices, ...[...own, shared, hosts].flatMap(({ notice }) => notice ?? [])],
    refusal: refusals.find(Boolean),
  };
}
