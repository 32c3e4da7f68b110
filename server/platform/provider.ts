import { ownValue } from '@/lib/json';
import { baseUrlOf, keySecretOf, kindAt } from '@/lib/providers/presets';
import { ENVIRONMENT_PROVIDER, type ProviderList, type ProviderProfile } from '@/lib/providers/profile';
import { didYouMean } from '@/lib/routine/suggest';

export type ProviderSettings = {
  apiKey?: string;
  authToken?: string;
  baseUrl?: string;
  model?: string;
};

/** Where requests go. Exactly one of the two credentials is set. */
export interface Endpoint extends Pick<ProviderSettings, 'apiKey' | 'authToken'> {
  baseUrl: string;
  /** For messages of the form "Check …". */
  keySetting: string;
  urlSetting: string;
}

export interface Provider {
  name: string;
  profile: ProviderProfile;
  endpoint: Endpoint;
  /** For an agent that names none. */
  model?: string;
}

export interface ProviderSources extends Partial<ProviderList> {
  environment: ProviderSettings | undefined;
  secret(name: string): string | undefined;
}

/** The SDK wants a key, and without one would look for this machine's own. */
const NO_KEY = 'none';

/** What the store of secrets may hold for the default provider. */
export const PROVIDER_SECRETS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL'];

/** The default model provider, or nothing when the environment holds no credential. */
export function providerFrom(env: Record<string, string | undefined>): ProviderSettings | undefined {
  const apiKey = env.ANTHROPIC_API_KEY?.trim();
  const authToken = env.ANTHROPIC_AUTH_TOKEN?.trim();
  if (!apiKey && !authToken) return undefined;
  return {
    ...(apiKey ? { apiKey } : { authToken }),
    baseUrl: env.ANTHROPIC_BASE_URL || undefined,
    model: env.ANTHROPIC_MODEL || undefined,
  };
}

export function profileOfEnvironment(baseUrl: string | undefined, model: string | undefined): ProviderProfile {
  const kind = kindAt(baseUrl);
  return { kind, baseUrl, models: kind === 'ollama' && model ? { sonnet: model } : {}, prices: {} };
}

/** The provider of that name, or the default one, with its own key and no other's. */
export function findProvider(wanted: string | undefined, sources: ProviderSources): Provider | { problem: string } {
  const { providers = {}, defaultProvider } = sources;
  const name = wanted ?? defaultProvider ?? ENVIRONMENT_PROVIDER;
  if (name === ENVIRONMENT_PROVIDER) return environmentProvider(sources);
  const profile = ownValue(providers, name);
  if (!profile) {
    const hint = didYouMean(name, Object.keys(providers)) || ' Add it under "providers" in routinely.yaml.';
    return { problem: `There is no provider "${name}".${hint}` };
  }
  const secret = keySecretOf(profile);
  const apiKey = secret ? sources.secret(secret)?.trim() : NO_KEY;
  if (!apiKey) {
    return {
      problem: `The provider "${name}" has no key. Set ${secret} with "routinely secret set", or where Routinely starts; a server reads that only if routinely.yaml lists it under "secrets_from_env".`,
    };
  }
  const setting = (key: string) => `"${key}" of the provider "${name}" in routinely.yaml`;
  const settings = { keySetting: secret ?? setting('key'), urlSetting: setting('base_url') };
  return { name, profile, endpoint: { baseUrl: baseUrlOf(profile), apiKey, ...settings } };
}

function environmentProvider({ environment, providers = {} }: ProviderSources): Provider | { problem: string } {
  if (!environment) {
    const [other] = Object.keys(providers);
    const otherwise = other
      ? `put "default_provider: ${other}" in routinely.yaml`
      : 'add a provider in Settings or routinely.yaml';
    return {
      problem: `There is no key for a model. Set ANTHROPIC_API_KEY where Routinely starts or with "routinely secret set", or ${otherwise}.`,
    };
  }
  const { model, baseUrl, ...credential } = environment;
  const profile = profileOfEnvironment(baseUrl, model);
  if (!/^https?:$/.test(URL.parse(baseUrlOf(profile))?.protocol ?? '')) {
    return { problem: 'ANTHROPIC_BASE_URL must be a complete URL that starts with http:// or https://.' };
  }
  const keySetting = credential.apiKey ? 'ANTHROPIC_API_KEY' : 'ANTHROPIC_AUTH_TOKEN';
  const endpoint = { ...credential, baseUrl: baseUrlOf(profile), keySetting, urlSetting: 'ANTHROPIC_BASE_URL' };
  return { name: ENVIRONMENT_PROVIDER, profile, endpoint, model };
}
