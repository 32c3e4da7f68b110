import { modelOfAlias } from '@/lib/providers/models';
import { MODEL_ALIASES, type Price, type ProviderKind, type ProviderProfile } from '@/lib/providers/profile';

// The form's fields are named `baseUrl`, `keySecret`, `contextTokens`, an alias, or `PART MODEL` for a price.

export type Fields = Record<string, string>;

export const PRICE_PARTS = { input: 'Input', output: 'Output', cacheRead: 'Cache read' } as const;

export function fieldsOf({ baseUrl, keySecret, contextTokens, models, prices }: ProviderProfile): Fields {
  const amounts = Object.entries(prices).flatMap(([model, price]) =>
    Object.entries(price).map(([part, amount]) => [`${part} ${model}`, amount]),
  );
  const all = [...Object.entries({ baseUrl, keySecret, contextTokens, ...models }), ...amounts];
  return Object.fromEntries(all.map(([name, value]) => [name, String(value ?? '')]));
}

/** A price needs both its input and its output. One that the form does not show stays as it was. */
export function profileOf(kind: ProviderKind, fields: Fields): ProviderProfile {
  const text = (name: string) => fields[name]?.trim() || undefined;
  const number = (name: string) => (text(name) === undefined ? undefined : Number(text(name)));
  const priced = Object.keys(fields).flatMap((name) => /^input (.+)$/s.exec(name)?.[1] ?? []);
  const prices = priced.flatMap((model): [string, Price][] => {
    const [input, output, cacheRead, cacheWrite] = ['input', 'output', 'cacheRead', 'cacheWrite'].map((part) =>
      number(`${part} ${model}`),
    );
    return input === undefined || output === undefined ? [] : [[model, { input, output, cacheRead, cacheWrite }]];
  });
  return {
    kind,
    baseUrl: text('baseUrl'),
    keySecret: text('keySecret'),
    contextTokens: number('contextTokens'),
    models: Object.fromEntries(MODEL_ALIASES.flatMap((alias) => (text(alias) ? [[alias, text(alias)]] : []))),
    prices: Object.fromEntries(prices),
  };
}

export function modelsToPrice(profile: ProviderProfile): string[] {
  const aliased = MODEL_ALIASES.flatMap((alias) => modelOfAlias(profile, alias) ?? []);
  return [...new Set([...aliased, ...Object.keys(profile.prices)])];
}
