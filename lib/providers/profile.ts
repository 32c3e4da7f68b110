// Runs store profiles in their snapshot, so a change of shape needs a migration.

export const PROVIDER_KINDS = ['anthropic', 'deepseek', 'qwen', 'glm', 'ollama', 'compatible'] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** From the cheapest up, which is also the way of `model: auto`. */
export const MODEL_ALIASES = ['haiku', 'sonnet', 'opus'] as const;
export type ModelAlias = (typeof MODEL_ALIASES)[number];

/** The name of the provider that the ANTHROPIC_* variables describe. */
export const ENVIRONMENT_PROVIDER = 'environment';

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** An entry of `providers` in routinely.yaml. What it leaves out comes from the preset of its kind. */
export interface ProviderProfile {
  kind: ProviderKind;
  baseUrl?: string;
  /** The name of the secret that holds the key, never the key. */
  keySecret?: string;
  models: Partial<Record<ModelAlias, string>>;
  /** By model. */
  prices: Record<string, Price>;
  contextTokens?: number;
}

export interface ProviderList {
  providers: Record<string, ProviderProfile>;
  /** Without one, the default is the environment's. */
  defaultProvider?: string;
}
