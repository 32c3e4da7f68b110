import type { ProviderKind, ProviderProfile } from './profile';

/** The parts of the Messages API that not every endpoint has. */
export interface Supports {
  caching: boolean;
  images: boolean;
  documents: boolean;
  isError: boolean;
  /** `thinking: { type: 'adaptive', display: 'summarized' }`. */
  thinkingDisplay: boolean;
}

interface Preset extends Pick<ProviderProfile, 'baseUrl' | 'keySecret' | 'models'> {
  label: string;
  /** Tells this kind from a base URL's host and port. */
  hosts?: RegExp;
  contextTokens: number;
  supports: Supports;
}

const COMMON_GROUND: Supports = {
  caching: false,
  images: false,
  documents: false,
  isError: false,
  thinkingDisplay: false,
};

// Only Anthropic's prices are built in. The others' differ by region, plan and hour.
export const PRESETS: Record<ProviderKind, Preset> = {
  anthropic: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com',
    keySecret: 'ANTHROPIC_API_KEY',
    models: { haiku: 'claude-haiku-5-5', sonnet: 'claude-sonnet-5-6', opus: 'claude-opus-5-6' },
    contextTokens: 200_000,
    supports: { caching: true, images: true, documents: true, isError: true, thinkingDisplay: true },
  },
  deepseek: {
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/anthropic',
    hosts: /(^|\.)deepseek\.com$/,
    keySecret: 'DEEPSEEK_API_KEY',
    models: { haiku: 'deepseek-flash', sonnet: 'deepseek-flash', opus: 'deepseek-v4-pro' },
    contextTokens: 1_000_000,
    supports: COMMON_GROUND,
  },
  qwen: {
    label: 'Qwen',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/apps/anthropic',
    hosts: /(^|\.)(dashscope[\w-]*|maas)\.aliyuncs\.com$/,
    keySecret: 'DASHSCOPE_API_KEY',
    models: { haiku: 'qwen-flash', sonnet: 'qwen-plus', opus: 'qwen3-max' },
    contextTokens: 128_000,
    supports: COMMON_GROUND,
  },
  glm: {
    label: 'GLM',
    baseUrl: 'https://api.z.ai/api/anthropic',
    hosts: /(^|\.)(z\.ai|bigmodel\.cn)$/,
    keySecret: 'ZAI_API_KEY',
    models: { haiku: 'glm-4.5-air', sonnet: 'glm-4.7', opus: 'glm-5.1' },
    contextTokens: 128_000,
    supports: COMMON_GROUND,
  },
  ollama: {
    label: 'Ollama',
    baseUrl: 'http://localhost:11434',
    hosts: /:11434$|(^|\.)ollama\.com$/,
    models: {},
    contextTokens: 32_000,
    supports: COMMON_GROUND,
  },
  compatible: { label: 'Other compatible endpoint', models: {}, contextTokens: 128_000, supports: COMMON_GROUND },
};

/** An unknown host is taken for a gateway in front of Anthropic, which is what ANTHROPIC_BASE_URL is for. */
export function kindAt(baseUrl: string | undefined): ProviderKind {
  const host = URL.parse(baseUrl ?? '')?.host ?? '';
  return (Object.keys(PRESETS) as ProviderKind[]).find((kind) => PRESETS[kind].hosts?.test(host)) ?? 'anthropic';
}

export function baseUrlOf({ kind, baseUrl }: ProviderProfile): string {
  return baseUrl ?? PRESETS[kind].baseUrl ?? '';
}

/** A vendor's usual variable goes only to that vendor's usual address. For another, the profile must name its key. */
export function keySecretOf(profile: ProviderProfile): string | undefined {
  const preset = PRESETS[profile.kind];
  const isUsualAddress = URL.parse(baseUrlOf(profile))?.origin === URL.parse(preset.baseUrl ?? '')?.origin;
  return profile.keySecret ?? (isUsualAddress ? preset.keySecret : undefined);
}
