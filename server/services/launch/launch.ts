import { mapValues } from '@/lib/collections';
import { DEFAULT_ENVIRONMENT, type EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Snapshot } from '@/lib/routine/model';
import { readRunInputs } from '@/lib/routine/run-inputs';
import { UserError } from '@/server/platform/errors';
import { type Credentials, Vault, type VaultContents } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { CheckedFile, Project, RoutineFile } from '@/server/project/project';
import { credentialsFor } from './credentials';
import { type Pinned, pinModels } from './models';
import { obstaclesTo } from './obstacles';
import { snapshotOf } from './snapshot';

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
  const [obstacle] = obstaclesTo(project, pinned, given, env, environment);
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
