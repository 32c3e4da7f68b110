import { keySecretOf } from '@/lib/providers/presets';
import type { Routine } from '@/lib/routine/model';
import { UserError } from '@/server/platform/errors';
import { PROVIDER_SECRETS } from '@/server/platform/provider';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { readSandboxState } from '../settings/sandbox';

type Secrets = Credentials['secrets'];

/** The server's model keys that the routine's own templates would read. An author may use those, but not have them. */
export async function keysWithheldFrom(
  { database }: App,
  { settings }: Project,
  routine: Routine,
  { held = {}, given = {} }: { held?: Secrets; given?: Secrets },
): Promise<string[]> {
  const keys = [...PROVIDER_SECRETS, ...Object.values(settings.providers).map(keySecretOf)];
  const read = routine.secrets.filter(
    (name) => keys.includes(name) && Object.hasOwn(held, name) && held[name] !== given[name],
  );
  return read.length > 0 && (await readSandboxState(database)).isRequired ? read : [];
}

export function refusalOfKeys({ name }: Routine, keys: string[]): UserError {
  return new UserError(
    'forbidden',
    `"${name}" reads ${keys.join(', ')}, which the server keeps for its models. While the sandbox is on, only the published version of a protected routine may. Use a model agent, publish the routine, or store a key for it under another name.`,
  );
}
