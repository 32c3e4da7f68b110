import { join } from 'node:path';
import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { ownValue } from '@/lib/json';
import { changeProviders, type ProviderChange } from '@/lib/providers/edit';
import { modelOfAlias } from '@/lib/providers/models';
import { baseUrlOf, keySecretOf } from '@/lib/providers/presets';
import { priceOf } from '@/lib/providers/prices';
import {
  ENVIRONMENT_PROVIDER,
  MODEL_ALIASES,
  type ModelAlias,
  type Price,
  type ProviderProfile,
} from '@/lib/providers/profile';
import { checkSettings } from '@/lib/routine/check-settings';
import { UserError } from '@/server/platform/errors';
import {
  findProvider,
  PROVIDER_SECRETS,
  type ProviderSources,
  profileOfEnvironment,
  providerFrom,
} from '@/server/platform/provider';
import type { Environment } from '@/server/platform/settings';
import { SETTINGS_FILE } from '@/server/project/layout';
import type { Project } from '@/server/project/project';
import { readSourceFile } from '@/server/project/source-file';
import { createFile, replaceFile } from '@/server/project/write-file';
import type { App } from '../app';
import { serverSecret } from '../launch/credentials';
import { readableSecrets } from '../secrets/store';
import { storedProvider } from '../secrets/supply';

export interface ProviderView {
  name: string;
  isDefault: boolean;
  /** As routinely.yaml has it. The environment's cannot be edited. */
  profile: ProviderProfile;
  address: string;
  /** The name of the variable, if it takes a key. */
  keySecret?: string;
  /** Why it cannot be used now. */
  problem?: string;
  models: { alias: ModelAlias; model: string; price?: Price }[];
}

/** A command brings any variable that its run needs. */
export function providerSources(project: Project, env: Environment): ProviderSources {
  const { providers, defaultProvider } = project.settings;
  return { providers, defaultProvider, environment: providerFrom(env), secret: (name) => env[name] };
}

/** A server has the default environment's stored secrets, and only the variables that routinely.yaml lists. */
export async function serverProviderSources(app: App): Promise<ProviderSources> {
  const [project, { env }] = [await app.project(), app.settings];
  const { providers, defaultProvider } = project.settings;
  const names = Object.values(providers).flatMap((profile) => keySecretOf(profile) ?? []);
  const stored = await readableSecrets(app, DEFAULT_ENVIRONMENT, [...names, ...PROVIDER_SECRETS]);
  const secret = (name: string) => ownValue(stored, name) ?? serverSecret(project, name, env);
  return { providers, defaultProvider, environment: storedProvider(stored, env) ?? providerFrom(env), secret };
}

export function listProviders(sources: ProviderSources): ProviderView[] {
  const { environment, providers, defaultProvider = ENVIRONMENT_PROVIDER } = sources;
  const ofEnvironment = {
    ...profileOfEnvironment(withoutCredentials(environment?.baseUrl), environment?.model),
    keySecret: environment?.authToken ? 'ANTHROPIC_AUTH_TOKEN' : 'ANTHROPIC_API_KEY',
  };
  return Object.entries({ [ENVIRONMENT_PROVIDER]: ofEnvironment, ...providers }).map(([name, profile]) => {
    const found = findProvider(name, sources);
    return {
      name,
      isDefault: name === defaultProvider,
      profile,
      address: baseUrlOf(profile),
      keySecret: keySecretOf(profile),
      problem: 'problem' in found ? found.problem : undefined,
      models: MODEL_ALIASES.flatMap((alias) => {
        const model = modelOfAlias(profile, alias);
        return model ? [{ alias, model, price: priceOf(profile, model) }] : [];
      }),
    };
  });
}

/** Every viewer sees the address, and a gateway's may hold a token in any part but its host. */
function withoutCredentials(baseUrl: string | undefined): string | undefined {
  return baseUrl && (URL.parse(baseUrl)?.origin ?? '');
}

/** `isNew` says whether a profile is meant to be added, so that adding never overwrites one. */
export async function changeProvider(app: App, change: ProviderChange, { isNew = false } = {}): Promise<void> {
  const dir = app.settings.projectDir;
  const file = await readSourceFile(join(dir, SETTINGS_FILE));
  if (file?.fault) throw new UserError('invalid', `${SETTINGS_FILE}: ${file.fault.message}`);
  const source = file?.source ?? '';
  const changed = changeProviders(source, change);
  if ('refusal' in changed) throw new UserError('invalid', changed.refusal);

  const before = checkSettings(source);
  const exists =
    Object.hasOwn(before.settings.providers, change.name) ||
    (change.type === 'make-default' && change.name === ENVIRONMENT_PROVIDER);
  if (isNew && exists)
    throw new UserError('conflict', `There is already a provider "${change.name}". Choose another name.`);
  if (!isNew && !exists) throw new UserError('not-found', `${SETTINGS_FILE} has no provider "${change.name}".`);

  // An error elsewhere in the file need not stand in the way.
  const known = new Set(before.findings.map(({ message }) => message));
  const errors = checkSettings(changed.text).findings.filter((it) => it.severity === 'error' && !known.has(it.message));
  if (errors.length > 0) throw new UserError('invalid', errors.map(({ message }) => message).join('\n'));
  if (changed.text === source) return;

  if (!file) await createFile(dir, SETTINGS_FILE, changed.text);
  else if (!(await replaceFile(dir, SETTINGS_FILE, changed.text, source))) {
    throw new UserError('conflict', `${SETTINGS_FILE} changed just now, so nothing was written. Try again.`);
  }
  await app.project();
}
