import { PRESETS, type Supports } from './presets';
import { MODEL_ALIASES, type ModelAlias, type ProviderProfile } from './profile';

export const DEFAULT_MAX_TURNS = { withTools: 100, without: 20 };

const AUTO = 'auto';
const CLAUDE_LINE = /^claude-.*?(haiku|sonnet|opus)/;
const MILLION_TOKEN_MODELS = /^claude-(sonnet|opus|haiku)-5-[5-9]\b/;
/** Older models refuse adaptive thinking, and show the text between their tool calls anyway. */
const QUIET_THINKERS = /^claude-((sonnet|opus)-5-[5-9]|fable-5-[1-9])\b/;

export function modelOfAlias({ kind, models }: ProviderProfile, alias: ModelAlias): string | undefined {
  const known = { ...PRESETS[kind].models, ...models };
  return known[alias] ?? known.sonnet ?? known.opus ?? known.haiku;
}

/** The models to try for an agent's `model`, in order: one, or for `auto` each that the aliases name. */
export function ladderOf(profile: ProviderProfile, wanted = 'sonnet'): string[] {
  // Agent files name Claude models, which another vendor would refuse or replace unseen.
  const isForeign = profile.kind !== 'anthropic' && profile.kind !== 'compatible';
  const name = (isForeign && CLAUDE_LINE.exec(wanted)?.[1]) || wanted;
  const aliases = MODEL_ALIASES.filter((alias) => name === AUTO || name === alias);
  if (aliases.length === 0) return [name];
  return [...new Set(aliases.flatMap((alias) => modelOfAlias(profile, alias) ?? []))];
}

export function contextTokensOf({ kind, contextTokens }: ProviderProfile, model: string): number {
  const isLarge = kind === 'anthropic' && MILLION_TOKEN_MODELS.test(model);
  return contextTokens ?? (isLarge ? 1_000_000 : PRESETS[kind].contextTokens);
}

/** Thinking counts toward the limit, so it is generous where the model is known to take it. */
export function defaultMaxTokens(profile: ProviderProfile, model: string): number {
  const usual = profile.kind === 'anthropic' && model.startsWith('claude-') ? 32_000 : 8_192;
  return Math.min(usual, Math.floor(contextTokensOf(profile, model) / 4));
}

export function supportsOf({ kind }: ProviderProfile, model: string): Supports {
  const { supports } = PRESETS[model.includes('claude') ? kind : 'compatible'];
  return { ...supports, thinkingDisplay: supports.thinkingDisplay && QUIET_THINKERS.test(model) };
}
