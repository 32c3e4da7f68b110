import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { mapOf, nodeOf, withEntry, withoutOwnEntry } from '@/lib/yaml/edit/change';
import { rewrite } from '@/lib/yaml/edit/rewrite';
import { parseFile } from '@/lib/yaml/parse';
import { isNull, toJson, type YamlMap } from '@/lib/yaml/tree';
import type { PROVIDER_KEYS } from './keys';
import { keySecretOf } from './presets';
import { ENVIRONMENT_PROVIDER, MODEL_ALIASES, type ProviderProfile } from './profile';

export type ProviderChange =
  | { type: 'save'; name: string; profile: ProviderProfile }
  | { type: 'remove'; name: string }
  | { type: 'make-default'; name: string };

/** The text of routinely.yaml after a change. Every byte that the change does not concern stays. */
export function changeProviders(text: string, change: ProviderChange): { text: string } | { refusal: string } {
  const { document, findings } = parseFile(text);
  const node = document?.root.node;
  if (!document || !node || (node.kind !== 'map' && !isNull(node))) {
    const [fault] = findings;
    return {
      refusal: `Mend routinely.yaml first. ${fault ? `Line ${fault.line}: ${fault.message}` : 'It needs keys and values.'}`,
    };
  }
  const result = rewrite(document, apply(node.kind === 'map' ? node : mapOf([]), change));
  return result.refusal === undefined ? { text: result.text } : result;
}

function apply(root: YamlMap, change: ProviderChange): YamlMap {
  const { name } = change;
  if (change.type === 'make-default')
    return withValue(root, 'default_provider', name === ENVIRONMENT_PROVIDER ? undefined : name);
  const old = root.entries.get('providers')?.value;
  const providers = old?.kind === 'map' ? old : mapOf([], old?.range);
  if (change.type === 'remove') {
    const left = withoutOwnEntry(providers, name);
    const changed = left.entries.size > 0 ? withEntry(root, 'providers', left) : withoutOwnEntry(root, 'providers');
    return jsonUnder(root, 'default_provider') === name ? withoutOwnEntry(changed, 'default_provider') : changed;
  }
  const profile = written(name, change.profile, jsonUnder(providers, name));
  const changed = withEntry(root, 'providers', withValue(providers, name, profile));
  // A server reads no variable that is not on this list.
  const secret = keySecretOf(change.profile);
  const listed = [jsonUnder(root, 'secrets_from_env') ?? []].flat();
  return !secret || listed.includes(secret) ? changed : withValue(changed, 'secrets_from_env', [...listed, secret]);
}

function jsonUnder(map: YamlMap, key: string): Json | undefined {
  const node = map.entries.get(key)?.value;
  return node && toJson(node);
}

function withValue(map: YamlMap, key: string, value: Json | undefined): YamlMap {
  return value === undefined
    ? withoutOwnEntry(map, key)
    : withEntry(map, key, nodeOf(value, map.entries.get(key)?.value));
}

/** In the order and the spelling of what stood there, with the user's own keys. */
function written(name: string, profile: ProviderProfile, before: Json | undefined): JsonObject {
  const old = isJsonObject(before) ? before : {};
  const { kind, baseUrl, keySecret, models, prices, contextTokens } = profile;
  const isSameKey = typeof old.key === 'string' && old.key.replace(/\s/g, '') === `{{secrets.${keySecret}}}`;
  const isOneModel = typeof old.models === 'string' && MODEL_ALIASES.every((alias) => models[alias] === models.sonnet);
  const priced = Object.entries(prices).map(([model, { input, output, cacheRead, cacheWrite }]) => [
    model,
    present({ input, output, cache_read: cacheRead, cache_write: cacheWrite }),
  ]);
  const fields: Record<keyof typeof PROVIDER_KEYS, Json | undefined> = {
    kind: before !== undefined && !('kind' in old) && kind === name ? undefined : kind,
    base_url: baseUrl,
    key: isSameKey ? old.key : keySecret && `{{ secrets.${keySecret} }}`,
    models: isOneModel ? models.sonnet : present(models),
    prices: present(Object.fromEntries(priced)),
    context_tokens: contextTokens,
  };
  return inOrderOf(old, present({ ...old, ...fields }) ?? { kind }) as JsonObject;
}

function present(fields: Record<string, Json | undefined>): JsonObject | undefined {
  const entries = Object.entries(fields).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function inOrderOf(old: Json | undefined, value: Json): Json {
  if (!isJsonObject(old) || !isJsonObject(value)) return value;
  const keys = Object.keys({ ...old, ...value }).filter((key) => Object.hasOwn(value, key));
  return Object.fromEntries(keys.map((key) => [key, inOrderOf(old[key], value[key] as Json)]));
}
