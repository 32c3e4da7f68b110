import type { Json } from '@/lib/json';
import { Vault } from '@/server/platform/secrets/vault';
import type { Project } from '@/server/project/project';
import type { App } from '../app';

/** What comes from outside is stored as it is, so a secret that a sender echoes is taken out first. */
export function maskServerSecrets<Value extends Json>(
  { settings }: App,
  project: Project,
  value: Value,
  stored: Record<string, string> = {},
): Value {
  const secrets = project.settings.secretsFromEnv.flatMap((name) =>
    settings.env[name] ? [[name, settings.env[name]]] : [],
  );
  secrets.push(...Object.entries(stored));
  return secrets.length > 0 ? new Vault().accept({ secrets: Object.fromEntries(secrets) }).mask(value) : value;
}
