import type { Json, JsonObject } from '@/lib/json';
import { keySecretOf } from '@/lib/providers/presets';
import { Vault } from '@/server/platform/secrets/vault';
import type { RunContext } from './run-context';

/**
 * Fills in the references that a model wrote. A provider's key is never among them, unless the step's inputs hold it:
 * its name is easy to guess, and a rule that allows a command was not written with that key in mind.
 */
export function revealForTool<Value extends Json>(
  { vault, snapshot, engine }: RunContext,
  inputs: JsonObject,
  value: Value,
): { value: Value; names: string[] } {
  const named = vault?.namesIn(value) ?? [];
  if (!vault || named.length === 0) return { value, names: [] };

  const { secrets, known, provider = engine.provider } = vault.contents;
  const ofProfiles = Object.values(snapshot.models?.providers ?? {}).map(keySecretOf);
  const keys = [provider?.apiKey, provider?.authToken, ...ofProfiles.map((name) => name && secrets[name])];
  const given = vault.namesIn(vault.mask(inputs));
  const allowed = known.filter(
    ([name, text]) => named.includes(name) && (given.includes(name) || !keys.includes(text)),
  );
  return { value: new Vault({ secrets: {}, known: allowed }).unmask(value), names: allowed.map(([name]) => name) };
}
