import { isDeepStrictEqual } from 'node:util';
import type { PromptTarget } from '@/lib/claude/prompt';
import { type JsonObject, ownValue } from '@/lib/json';
import { lackOf, serversNeededBy } from '@/lib/providers/secrets';
import type { Routine, Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import { didYouMean } from '@/lib/routine/suggest';
import { mapValues } from '@/lib/run/references';
import { UserError } from '@/server/platform/errors';
import { findProvider, providerFrom } from '@/server/platform/provider';
import { type Credentials, Vault, type VaultContents } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import { type CheckedFile, checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import { promptRoutine } from '@/server/project/prompt-routine';
import { canReachModel, modelAgentsOf, type Pinned, pinModels } from './model-setup';

/** A routine of the project, text from elsewhere, or one agent with a prompt. */
export type RoutineSource = { name: string } | { file: string; source: string } | { promptFor: PromptTarget };

/** The credentials are from the caller's own environment. */
export interface LaunchRequest extends Partial<Credentials> {
  inputs: JsonObject;
  /** Steps call their agents even when the cache has an output. */
  noCache?: boolean;
}

export interface Launch {
  snapshot: Snapshot;
  /** With references in the place of secrets. */
  inputs: JsonObject;
  vault?: VaultContents;
}

export function findRoutine(project: Project, wanted: RoutineSource): RoutineFile {
  if ('promptFor' in wanted) return promptRoutine(project, wanted.promptFor);
  if ('source' in wanted) return checkRoutineText(project, wanted.file, wanted.source);
  const found = project.routines.get(wanted.name);
  if (found) return found;
  const hint =
    project.routines.size === 0
      ? ` ${project.dir} has none: routines are files in routines/. Name another folder with --project, or add examples with "routinely init".`
      : didYouMean(wanted.name, project.routines.keys()) || ' Routines are the files in routines/.';
  throw new UserError('not-found', `There is no routine "${wanted.name}".${hint}`);
}

/** Everything that can be refused before a run's first step is refused here. `env` is that of this process. */
export function prepareLaunch(project: Project, file: RoutineFile, request: LaunchRequest, env: Environment): Launch {
  const { routine } = file;
  const broken = routine ? brokenSettings(project) : file;
  if (broken || !routine) throw new UserError('invalid', describeErrors(broken ?? file));

  const read = readRunInputs(routine, request.inputs);
  if (!read.ok) throw new UserError('invalid', read.problems.map(({ message }) => message).join('\n'), read.problems);
  const pinned = pinModels(project, routine);
  const obstacle = obstacleTo(project, pinned, request, env);
  if (obstacle) throw new UserError('invalid', obstacle);

  const usual = snapshotOf(project, file, pinned);
  const snapshot = request.noCache ? { ...usual, ignoresCache: true } : usual;
  const credentials = credentialsFor(project, pinned.routine, request, env);
  const steps = [pinned, ...(pinned.children?.values() ?? [])].flatMap((member) => member.routine.steps);
  const hasSecrets = routine.secrets.length > 0 || steps.some((step) => step.secretFields.length > 0);
  if (!hasSecrets && !credentials.provider && Object.keys(credentials.secrets).length === 0)
    return { snapshot, inputs: read.inputs };
  const vault = new Vault().accept(credentials);
  return { snapshot, inputs: mapValues(read.inputs, (value) => vault.conceal(value)), vault: vault.contents };
}

/** Why a routine without errors still cannot start here, if it cannot. */
export function obstacleTo(
  project: Project,
  pinned: Pinned,
  request: Partial<Credentials>,
  env: Environment,
): string | undefined {
  const { routine, children } = pinned;
  const { secrets, provider = providerFrom(env) } = credentialsFor(project, routine, request, env);
  for (const member of [pinned, ...(children?.values() ?? [])]) {
    const obstacle = obstacleToModels(member, { secrets, provider });
    if (obstacle) return obstacle;
  }
  return missingSecrets(routine, secrets);
}

function obstacleToModels(
  { routine, models, refusal }: Pinned,
  { secrets, provider }: Credentials,
): string | undefined {
  if (refusal) return refusal;
  for (const agent of modelAgentsOf(routine)) {
    const secret = (name: string) => ownValue(secrets, name);
    const found = findProvider(agent.provider, { ...models, environment: provider, secret });
    if ('problem' in found && (agent.provider || !agent.isOnlySubagent))
      return `"${routine.name}" needs a model for the agent "${agent.name}". ${found.problem}`;
    for (const [name, server] of serversNeededBy(agent.tools, { ...models?.mcpServers, ...agent.mcpServers })) {
      const lack = lackOf(server, secret);
      if (lack) return `The MCP server "${name}" ${lack}`;
    }
  }
  return undefined;
}

function missingSecrets(routine: Routine, secrets: Credentials['secrets']): string | undefined {
  const missing = routine.secrets.filter(
    (name) => !Object.hasOwn(secrets, name) && !routine.optionalSecrets?.includes(name),
  );
  if (missing.length === 0) return undefined;
  const [names, them] =
    missing.length === 1 ? [`secret ${missing[0]}`, 'it'] : [`secrets ${missing.join(', ')}`, 'them'];
  return `"${routine.name}" needs the ${names}. "routinely run" takes ${them} from its environment or --env-file. A server takes ${them} from its own environment, if routinely.yaml lists ${them} under "secrets_from_env".`;
}

export function serverSecret(project: Project, name: string, env: Environment): string | undefined {
  return project.settings.secretsFromEnv.includes(name) ? env[name] : undefined;
}

/** What the routine needs, from the caller or else from this process. */
export function credentialsFor(
  project: Project,
  routine: Routine,
  { secrets: given = {}, provider }: Partial<Credentials>,
  env: Environment,
): Credentials {
  const secrets = [...routine.secrets, ...(routine.modelSecrets ?? [])].flatMap((name) => {
    const value = Object.hasOwn(given, name) ? given[name] : serverSecret(project, name, env);
    return typeof value === 'string' ? [[name, value]] : [];
  });
  return { secrets: Object.fromEntries(secrets), provider: canReachModel(project, routine) ? provider : undefined };
}

function brokenSettings(project: Project): CheckedFile | undefined {
  return project.files.find(
    ({ file, findings }) => /^routinely\.ya?ml$/.test(file) && findings.some(({ severity }) => severity === 'error'),
  );
}

const MAX_ERRORS_SHOWN = 10;

function describeErrors({ file, findings }: CheckedFile): string {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const lines = errors
    .slice(0, MAX_ERRORS_SHOWN)
    .map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`);
  return [`${file} has errors, so the run did not start.`, ...lines].join('\n');
}

// One object for as long as nothing changes, so that it is hashed and stored once.
const snapshots = new WeakMap<
  RoutineFile,
  Pick<Project, 'settings' | 'healingFiles'> & { pinned: Pinned; snapshot: Snapshot }
>();

function snapshotOf(project: Project, file: RoutineFile, pinned: Pinned): Snapshot {
  const { settings, healingFiles } = project;
  const known = snapshots.get(file);
  const isCurrent = known?.settings === settings && known.healingFiles === healingFiles;
  // Trust can change while no file of the project does.
  if (isCurrent && (!(pinned.models || pinned.children) || isDeepStrictEqual(known.pinned, pinned)))
    return known.snapshot;
  const children = [...(pinned.children ?? [])].map(([child, its]) => [child.name, ownSnapshot(project, child, its)]);
  const snapshot = {
    ...ownSnapshot(project, file, pinned),
    ...(pinned.children && { children: Object.fromEntries(children) }),
  };
  snapshots.set(file, { settings, healingFiles, pinned, snapshot });
  return snapshot;
}

function ownSnapshot({ settings, healingFiles }: Project, file: RoutineFile, pinned: Pinned): Snapshot {
  const { config, networkAllow, ignoreList } = settings;
  const { rules, rootCauses } = healingFiles;
  return {
    routine: { ...pinned.routine, name: file.name },
    file: file.file,
    source: file.source,
    config,
    networkAllow: pinned.networkAllow ?? networkAllow,
    healing: { rules, rootCauses, ignoreList },
    models: pinned.models,
  };
}
