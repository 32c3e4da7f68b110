import { ownValue } from '@/lib/json';
import { kindAt } from './presets';
import type { Price, ProviderProfile } from './profile';

const claude = (input: number, output: number, cacheRead: number): Price => ({ input, output, cacheRead });

const CLAUDE_PRICES: Record<string, Price> = {
  'claude-fable-5-1': claude(10, 50, 0.25),
  'claude-opus-5-6': claude(4, 20, 0.2),
  'claude-opus-5-5': claude(4, 20, 0.2),
  'claude-opus-5': claude(5, 25, 0.5),
  'claude-opus-4-8': claude(5, 25, 0.5),
  'claude-opus-4-7': claude(5, 25, 0.5),
  'claude-opus-4-6': claude(5, 25, 0.5),
  'claude-opus-4-5': claude(5, 25, 0.5),
  // Its price for cache reads is unconfirmed: this is that of Sonnet 5.5.
  'claude-sonnet-5-6': claude(2, 10, 0.2),
  'claude-sonnet-5-5': claude(2, 10, 0.2),
  'claude-sonnet-5': claude(2, 10, 0.2),
  'claude-sonnet-4-6': claude(3, 15, 0.3),
  'claude-haiku-5-5': claude(0.1, 0.5, 0.01),
  'claude-haiku-4-5': claude(1, 5, 0.1),
};

const LONG_PROMPT_TOKENS = 100_000;
const LONG_PROMPT_PRICES: Record<string, Price> = { 'claude-haiku-5-5': claude(0.5, 2.5, 0.05) };
const CLAUDE_WRITE_FACTOR = { fiveMinutes: 1.25, oneHour: 2 };

/** The counts do not overlap. */
export interface TokenCounts {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWriteForAnHour?: number;
}

/** Nothing where the price is unknown. Another vendor may answer under a Claude name, but not at its price. */
export function priceOf(profile: ProviderProfile, model: string, promptTokens = 0): Price | undefined {
  const undated = model.replace(/-\d{8}$/, '');
  const own = ownValue(profile.prices, model) ?? ownValue(profile.prices, undated);
  if (own || profile.kind !== 'anthropic' || kindAt(profile.baseUrl) !== 'anthropic') return own;
  const isLong = promptTokens > LONG_PROMPT_TOKENS;
  return (isLong && ownValue(LONG_PROMPT_PRICES, undated)) || ownValue(CLAUDE_PRICES, undated);
}

/** US dollars, or null where the price is unknown. */
export function costOf(profile: ProviderProfile, model: string, counts: TokenCounts): number | null {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cacheWriteForAnHour = 0 } = counts;
  const price = priceOf(profile, model, input + cacheRead + cacheWrite + cacheWriteForAnHour);
  if (!price) return null;
  const factor = profile.kind === 'anthropic' ? CLAUDE_WRITE_FACTOR : { fiveMinutes: 1, oneHour: 1 };
  const microUsd =
    input * price.input +
    output * price.output +
    cacheRead * (price.cacheRead ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input * factor.fiveMinutes) +
    cacheWriteForAnHour * Math.max(price.cacheWrite ?? 0, price.input * factor.oneHour);
  return microUsd / 1e6;
}
