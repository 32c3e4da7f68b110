import { commandToSet, DEFAULT_ENVIRONMENT, type EnvironmentName } from '@/lib/environments';
import { routineOfStepTrial } from '@/lib/replay/step-trial';
import { hasRole } from '@/lib/roles';
import type { Routine } from '@/lib/routine/model';
import { UserError } from '@/server/platform/errors';
import { PROVIDER_SECRETS, providerFrom } from '@/server/platform/provider';
import { type Credentials, Vault } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { Project, RoutineFile } from '@/server/project/project';
import type { Actor, App } from '../app';
import { credentialsFor } from '../launch/credentials';
import { type CheckedLaunch, checkLaunch, completeLaunch, type Launch, type LaunchRequest } from '../launch/launch';
import { pinModels } from '../launch/models';
import { obstaclesTo } from '../launch/obstacles';
import { foundRun } from '../runs/records';
import { keysWithheldFrom, refusalOfKeys } from './provider-keys';
import { assertKeyFits, readSecrets } from './store';

// The one way from the store into a run.

interface Standing {
  /** It is the published version of a protected routine. */
  isPublished: boolean;
  /** It is another text of a protected routine. */
  isDraft?: boolean;
  /** Who brings credentials of their own. */
  actor?: Actor;
}

type Supply = Partial<Credentials> & { isProduction?: boolean };

/** `prepareLaunch`, with the secrets of the run's environment. A run that names none asks the database nothing. */
export async function launchWithSecrets(
  app: App,
  project: Project,
  file: RoutineFile,
  request: LaunchRequest,
  actor?: Actor,
): Promise<Launch> {
  const standing = { isPublished: file.standing?.isPublished === true, isDraft: file.standing?.isDraft, actor };
  const checked = checkLaunch(project, file, request);
  const { isProduction, ...credentials } = await supply(
    app,
    checked.pinned.routine,
    checked.environment,
    request,
    standing,
  );
  const launch = completeLaunch(project, checked, credentials, app.settings.env);
  if (launch.vault) assertKeyFits(app);
  if (launch.vault && !standing.isPublished) {
    const { routine } = checked.pinned;
    const keys = await keysWithheldFrom(app, project, routine, { held: launch.vault.secrets, given: request.secrets });
    if (keys.length > 0) throw refusalOfKeys(routine, keys);
  }
  if (launch.vault && isProduction) launch.vault.isProduction = true;
  return launch;
}

/** What `launchWithSecrets` would give a run. Where it would refuse, this says why, and gives nothing of the store. */
export async function supplyForPlan(
  app: App,
  project: Project,
  { file, pinned: { routine }, environment }: CheckedLaunch,
  given: Partial<Credentials>,
  actor: Actor,
): Promise<{ credentials: Partial<Credentials>; withheld?: string[]; refusal?: string }> {
  const standing = { isPublished: file.standing?.isPublished === true, isDraft: file.standing?.isDraft, actor };
  try {
    const credentials = await supply(app, routine, environment, given, standing);
    const held = credentialsFor(project, routine, credentials, app.settings.env).secrets;
    const keys = standing.isPublished
      ? []
      : await keysWithheldFrom(app, project, routine, { held, given: given.secrets });
    return keys.length > 0
      ? { credentials, withheld: keys, refusal: refusalOfKeys(routine, keys).message }
      : { credentials };
  } catch (error) {
    if (!(error instanceof UserError) || error.kind !== 'forbidden') throw error;
    const withheld = Object.keys(await readSecrets(app, environment, secretsWantedBy(routine)));
    return { credentials: given, withheld, refusal: error.message };
  }
}

/** Why a routine without errors cannot start from this server's pages, if it cannot. */
export async function obstacleWithSecrets(app: App, project: Project, file: RoutineFile): Promise<string | undefined> {
  if (!file.routine) return undefined;
  const pinned = pinModels(project, file.routine);
  const { environment = DEFAULT_ENVIRONMENT } = pinned.routine;
  try {
    const credentials = await supply(
      app,
      pinned.routine,
      environment,
      {},
      { isPublished: file.standing?.isPublished === true },
    );
    return obstaclesTo(project, pinned, credentials, app.settings.env, environment)[0];
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** An expired token is a common reason to resume or retry, so a run takes its secrets afresh. */
export async function freshCredentials(
  app: App,
  project: Project,
  run: { id: string; routine: Routine },
  actor: Actor,
  given: Partial<Credentials>,
): Promise<Credentials> {
  const { vault, environment } = await openRun(app, run.id);
  const isPublished = vault?.contents.isProduction === true;
  // Only its start can give a run production's secrets, and then it takes nothing from a caller.
  const credentials =
    environment === 'production' && !isPublished
      ? given
      : await supply(app, run.routine, environment, isPublished ? {} : given, { isPublished, actor });
  const { secrets: held, provider } = credentialsFor(project, run.routine, credentials, app.settings.env);
  // The run keeps the value that it started with.
  const keys = isPublished ? [] : await keysWithheldFrom(app, project, run.routine, { held, given: given.secrets });
  return { secrets: Object.fromEntries(Object.entries(held).filter(([name]) => !keys.includes(name))), provider };
}

export async function openVault(app: App, id: string): Promise<Vault | undefined> {
  return (await openRun(app, id)).vault;
}

async function openRun({ database, key }: App, id: string): Promise<{ vault?: Vault; environment: EnvironmentName }> {
  const row = foundRun(
    id,
    await database.prisma.run.findUnique({ where: { id }, select: { sealed: true, environment: true } }),
  );
  const vault = row.sealed === null ? undefined : new Vault(JSON.parse(key.unseal(row.sealed, id)));
  if (vault?.contents.isLost)
    throw new UserError('conflict', `Run ${id} cannot go on: its secrets were lost with the old key. Start a new run.`);
  return { vault, environment: row.environment as EnvironmentName };
}

/** The names that a run may ask the store for. */
export function secretsWantedBy({ secrets, modelSecrets }: Routine): string[] {
  return modelSecrets ? [...secrets, ...modelSecrets, ...PROVIDER_SECRETS] : secrets;
}

/** The default provider, if the store has its key. Its address and model may still be the server's. */
export function storedProvider(stored: Record<string, string>, env: Environment): Credentials['provider'] {
  return providerFrom({ ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL, ANTHROPIC_MODEL: env.ANTHROPIC_MODEL, ...stored });
}

async function supply(
  app: App,
  routine: Routine,
  environment: EnvironmentName,
  { secrets: given = {}, provider }: Partial<Credentials>,
  { isPublished, isDraft, actor }: Standing,
): Promise<Supply> {
  const stored = await readSecrets(app, environment, secretsWantedBy(routine));
  const names = Object.keys(stored);
  if (names.length === 0) return { secrets: given, provider };
  const ownProvider = storedProvider(stored, app.settings.env);
  const isGiven = (name: string) => Object.hasOwn(given, name) || (provider && PROVIDER_SECRETS.includes(name));

  if (environment === 'production') {
    // A caller's value, such as an address or a model, could lead the others astray.
    if (isPublished) return { secrets: stored, provider: ownProvider, isProduction: true };
    const withheld = names.filter((name) => !isGiven(name));
    if (withheld.length > 0) throw new UserError('forbidden', refusalOf(routine, withheld, isDraft));
    return { secrets: given, provider };
  }
  const replaced = names.find((name) => Object.hasOwn(given, name));
  if (replaced && actor && !hasRole(actor.role, 'author')) {
    const message = `Replacing the stored secret ${replaced} needs the role "author", and you have "${actor.role}". Unset the variable to use the stored one.`;
    throw new UserError('forbidden', message);
  }
  return { secrets: { ...stored, ...given }, provider: provider ?? ownProvider };
}

function refusalOf({ name, isPrompt }: Routine, withheld: string[], isDraft = false): string {
  const rule = `Production's secrets (${withheld.join(', ')}) reach only the published version of a protected routine`;
  const elsewhere = `run it in staging or development, after "${commandToSet(withheld[0] ?? '', 'staging')}"`;
  if (isPrompt) return `${rule}, never a prompt. Instead ${elsewhere}.`;
  if (routineOfStepTrial(name)) return `${rule}, never one step of a draft. Instead ${elsewhere}.`;
  return isDraft
    ? `${rule}, and this is a draft of "${name}". Ask to publish it, with "routinely publish request ${name}". Or ${elsewhere}.`
    : `${rule}, and this text of "${name}" is not one. Protect and publish the routine, then start it by its name. Or ${elsewhere}.`;
}
