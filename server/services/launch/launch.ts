import type { PromptTarget } from '@/lib/claude/prompt';
import { mapValues } from '@/lib/collections';
import { commandToSet, DEFAULT_ENVIRONMENT, type EnvironmentName } from '@/lib/environments';
import { type JsonObject, ownValue } from '@/lib/json';
import { lackOf, serversNeededBy } from '@/lib/providers/secrets';
import type { Routine, Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import { didYouMean } from '@/lib/routine/suggest';
import { UserError } from '@/server/platform/errors';
import { findProvider, providerFrom } from '@/server/platform/provider';
import { type Credentials, Vault, type VaultContents } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import { type CheckedFile, checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import { promptRoutine } from '@/server/project/prompt-routine';
import { canReachModel, modelAgentsOf, type Pinned, pinModels } from './models';
import { snapshotOf } from './snapshot';

/** A routine of the project, text from elsewhere, or one agent with a prompt. */
export type RoutineSource = { name: string } | { file: string; source: string } | { promptFor: PromptTarget };

/** The credentials are from the caller's own environment. */
export interface LaunchRequest extends Partial<Credentials> {
  inputs: JsonObject;
  /** Steps call their agents even when the cache has an output. */
  noCache?: boolean;
  /** In the place of the routine's own. */
  environment?: EnvironmentName;
}

export interface Launch {
  environment: EnvironmentName;
  snapshot: Snapshot;
  /** With references in the place of secrets. */
  inputs: JsonObject;
  vault?: VaultContents;
}

export interface CheckedLaunch extends Pick<LaunchRequest, 'inputs' | 'noCache'> {
  file: RoutineFile;
  pinned: Pinned;
  environment: EnvironmentName;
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

/**
 * Everything that can be refused before a run's first step is refused here. `env` is that of this process. Where there
 * is a database, `secrets/supply` does the same, with the stored secrets.
 */
export function prepareLaunch(project: Project, file: RoutineFile, request: LaunchRequest, env: Environment): Launch {
  return completeLaunch(project, checkLaunch(project, file, request), request, env);
}

/** The part that needs no secret. */
export function checkLaunch(project: Project, file: RoutineFile, request: LaunchRequest): CheckedLaunch {
  const { routine } = file;
  const broken = routine ? brokenSettings(project) : file;
  if (broken || !routine) throw new UserError('invalid', describeErrors(broken ?? file));

  const read = readRunInputs(routine, request.inputs);
  if (!read.ok) throw new UserError('invalid', read.problems.map(({ message }) => message).join('\n'), read.problems);
  const { noCache, environment = routine.environment ?? DEFAULT_ENVIRONMENT } = request;
  return { file, pinned: pinModels(project, routine), inputs: read.inputs, noCache, environment };
}

export function completeLaunch(
  project: Project,
  checked: CheckedLaunch,
  given: Partial<Credentials>,
  env: Environment,
): Launch {
  const { file, pinned, inputs, environment } = checked;
  const { routine } = pinned;
  const obstacle = obstacleTo(project, pinned, given, env, environment);
  if (obstacle) throw new UserError('invalid', obstacle);

  const usual = snapshotOf(project, file, pinned, environment);
  const snapshot = checked.noCache ? { ...usual, ignoresCache: true } : usual;
  const credentials = credentialsFor(project, routine, given, env);
  const steps = [pinned, ...(pinned.children?.values() ?? [])].flatMap((member) => member.routine.steps);
  const hasSecrets = routine.secrets.length > 0 || steps.some((step) => step.secretFields.length > 0);
  if (!hasSecrets && !credentials.provider && Object.keys(credentials.secrets).length === 0)
    return { environment, snapshot, inputs };
  const vault = new Vault().accept(credentials);
  return { environment, snapshot, inputs: mapValues(inputs, (value) => vault.conceal(value)), vault: vault.contents };
}

/** Why a routine without errors still cannot start here, if it cannot. */
export function obstacleTo(...launch: Parameters<typeof obstaclesTo>): string | undefined {
  return obstaclesTo(...launch)[0];
}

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
      yield `"${routine.name}" needs a model for the agent "${agent.name}". ${found.problem}`;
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
