import { ownValue } from '@/lib/json';
import { parsePattern } from '@/lib/permissions/patterns';
import { baseUrlOf, keySecretOf, PRESETS } from '@/lib/providers/presets';
import type { ProviderList } from '@/lib/providers/profile';
import type { ModelAgent } from '@/lib/routine/model';
import type { Definition, Destination, Grant, Hosts } from './definition';
import { WAY_OUT } from './sift';

type IsTrusted = (definition: Definition) => boolean;
type Granting = Pick<ModelAgent, 'permissions' | 'allowedPaths' | 'writePaths'>;

function leadsOut(pattern: string): boolean {
  const { base, names, isException } = parsePattern(pattern);
  return !isException && (base === 'root' || base === 'home' || names.includes('..'));
}

export function grantOf({
  permissions: { allow },
  allowedPaths = [],
  writePaths = allowedPaths,
}: Granting): Grant | undefined {
  const grant = { allow, read: allowedPaths.filter(leadsOut), write: writePaths.filter(leadsOut) };
  return Object.values(grant).some((list) => list.length > 0) ? grant : undefined;
}

/** Without its allow rules an agent only asks more. Without its paths it could not do its work, so it is refused. */
export function siftGrant<Given extends Granting>(
  given: Given,
  source: string,
  isTrusted: IsTrusted,
): { kept: Given; notice?: string; refusal?: string } {
  const grant = grantOf(given);
  if (!grant || isTrusted(grant)) return { kept: given };
  const [outside] = [...grant.write, ...grant.read];
  return {
    kept: { ...given, permissions: { ...given.permissions, allow: [] } },
    notice: `What ${source} allows without asking does not count until someone trusts it. ${WAY_OUT}`,
    refusal: outside && `${source} opens ${outside}, beyond the work folder, which nobody has trusted yet. ${WAY_OUT}`,
  };
}

export function hostsOf(networkAllow: string[]): Hosts | undefined {
  return networkAllow.length > 0 ? { hosts: networkAllow } : undefined;
}

/** Without them a model can only reach less, so the run goes on. */
export function siftHosts(networkAllow: string[], isTrusted: IsTrusted): { kept: string[]; notice?: string } {
  const hosts = hostsOf(networkAllow);
  if (!hosts || isTrusted(hosts)) return { kept: networkAllow };
  return { kept: [], notice: `"network.allow" in routinely.yaml does not count until someone trusts it. ${WAY_OUT}` };
}

/** Nothing for a vendor's usual address with its usual key, since the project has chosen neither. */
export function destinationOf(provider: string, { providers }: ProviderList): Destination | undefined {
  const profile = ownValue(providers, provider);
  if (!profile) return undefined;
  const [address, key, usual] = [baseUrlOf(profile), keySecretOf(profile), PRESETS[profile.kind]];
  return address === usual.baseUrl && key === usual.keySecret ? undefined : { provider, address, key };
}

/** Why nothing may be sent to this provider, or to the default one, if nothing may. */
export function refusalOfProvider(
  name: string | undefined,
  list: ProviderList,
  isTrusted: IsTrusted,
): string | undefined {
  const destination = destinationOf(name ?? list.defaultProvider ?? '', list);
  if (!destination || isTrusted(destination)) return undefined;
  const { provider, address, key } = destination;
  return `The provider "${provider}" in routinely.yaml would send the prompt${key ? ` and ${key}` : ''} to ${address}, which nobody has trusted yet. ${WAY_OUT}`;
}
