import { commandToSet, type EnvironmentName } from '@/lib/environments';
import { ownValue } from '@/lib/json';
import { lackOf, serversNeededBy } from '@/lib/providers/secrets';
import type { Routine } from '@/lib/routine/model';
import { findProvider, providerFrom } from '@/server/platform/provider';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { Project } from '@/server/project/project';
import { credentialsFor } from './credentials';
import { modelAgentsOf, type Pinned } from './models';

/** Why a routine without errors still cannot start here. */
export function obstaclesTo(
  project: Project,
  pinned: Pinned,
  request: Partial<Credentials>,
  env: Environment,
  environment: EnvironmentName,
): string[] {
  const { routine, children } = pinned;
  const { secrets, provider = providerFrom(env) } = credentialsFor(project, routine, request, env);
  const family = [pinned, ...(children?.values() ?? [])];
  const ofModels = family.flatMap((member) => [...obstaclesToModels(member, { secrets, provider })]);
  return [...new Set(ofModels)].concat(missingSecrets(routine, secrets, environment) ?? []);
}

function* obstaclesToModels(
  { routine, models, refusal }: Pinned,
  { secrets, provider }: Credentials,
): Generator<string> {
  if (refusal) yield refusal;
  const told = new Set<string>();
  for (const agent of modelAgentsOf(routine)) {
    const secret = (name: string) => ownValue(secrets, name);
    const found = findProvider(agent.provider, { ...models, environment: provider, secret });
    if ('problem' in found && (agent.provider || !agent.isOnlySubagent) && !told.has(found.problem)) {
      told.add(found.problem);
      const need = routine.isPrompt
        ? `The agent "${agent.name}" needs a model`
        : `"${routine.name}" needs a model for the agent "${agent.name}"`;
      yield `${need}. ${found.problem}`;
    }
    for (const [name, server] of serversNeededBy(agent.tools, { ...models?.mcpServers, ...agent.mcpServers })) {
      const lack = lackOf(server, secret);
      if (lack) yield `The MCP server "${name}" ${lack}`;
    }
  }
}

function missingSecrets(
  routine: Routine,
  secrets: Credentials['secrets'],
  environment: EnvironmentName,
): string | undefined {
  const missing = routine.secrets.filter(
    (name) => !Object.hasOwn(secrets, name) && !routine.optionalSecrets?.includes(name),
  );
  if (missing.length === 0) return undefined;
  const [names, them] =
    missing.length === 1 ? [`secret ${missing[0]}`, 'it'] : [`secrets ${missing.join(', ')}`, 'them'];
  return `"${routine.name}" needs the ${names}. Store ${them} with "${commandToSet(missing.length === 1 ? String(missing[0]) : 'NAME', environment)}". "routinely run" also takes ${them} from its environment or --env-file, and with --local only from there. A server reads its own variables, if routinely.yaml lists ${them} under "secrets_from_env".`;
}
