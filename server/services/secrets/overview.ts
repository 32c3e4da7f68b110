import { groupBy } from '@/lib/collections';
import { DEFAULT_ENVIRONMENT, ENVIRONMENTS, type EnvironmentName } from '@/lib/environments';
import { keySecretOf } from '@/lib/providers/presets';
import type { Routine } from '@/lib/routine/model';
import { inIso } from '@/server/platform/database/times';
import { PROVIDER_SECRETS } from '@/server/platform/provider';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { serverSecret } from '../launch/credentials';
import { pinModels } from '../launch/models';
import { liveProject } from '../publishing/live';
import { secretsWantedBy } from './supply';

export interface SecretUse {
  /** `model` is a routine's provider or MCP server. */
  kind: 'routine' | 'model' | 'webhook' | 'provider';
  /** Of the routine, or of the provider. */
  name: string;
}

interface Entry {
  name: string;
  environment: EnvironmentName;
  used_by: SecretUse[];
}

export interface SecretsOverview {
  /** `is_lost`: its value went with an earlier key. */
  items: (Entry & { set_by: string; set_at: string; is_lost: boolean })[];
  /** What routines need in their own environment, and neither the store nor the server's variables have. */
  missing: Entry[];
  /** Why no secret can be read or set now. */
  key_problem: string | null;
}

interface Need {
  secret: string;
  use: SecretUse;
  /** Where nothing starts without it. */
  requiredIn?: EnvironmentName;
}

/** Names, people and times. No value is read. */
export async function listSecrets(app: App): Promise<SecretsOverview> {
  const project = await liveProject(app);
  const rows = await app.database.query<{
    name: string;
    environment: EnvironmentName;
    set_by: string;
    set_at: string;
    is_lost: boolean;
  }>(
    `SELECT name, environment, "setBy" AS set_by, ${inIso('"setAt"')} AS set_at,
       sealed IS NULL AS is_lost FROM "Secret" ORDER BY name, environment`,
    [],
  );
  const needs = groupBy(needsOf(project), ({ secret }) => secret);
  const listed = new Set(rows.map(({ environment, name }) => `${environment} ${name}`));

  const missing = [...needs.keys()].sort().flatMap((name) =>
    ENVIRONMENTS.flatMap((environment) => {
      const needy = needs.get(name)?.filter(({ requiredIn }) => requiredIn === environment) ?? [];
      const isThere =
        listed.has(`${environment} ${name}`) || serverSecret(project, name, app.settings.env) !== undefined;
      return needy.length > 0 && !isThere ? [{ name, environment, used_by: needy.map(({ use }) => use) }] : [];
    }),
  );
  return {
    items: rows.map((row) => ({ ...row, used_by: needs.get(row.name)?.map(({ use }) => use) ?? [] })),
    missing,
    key_problem: app.key.mismatch ?? null,
  };
}

function needsOf(project: Project): Need[] {
  const ofProviders = Object.entries(project.settings.providers).flatMap(([name, profile]): Need[] => {
    const secret = keySecretOf(profile);
    return secret ? [{ secret, use: { kind: 'provider', name } }] : [];
  });
  const ofRoutines = [...project.routines.values()].flatMap(({ name, routine, home = project }) =>
    routine ? needsOfRoutine(name, pinModels(home, routine).routine) : [],
  );
  return [...ofRoutines, ...ofProviders];
}

function needsOfRoutine(name: string, routine: Routine): Need[] {
  const { environment = DEFAULT_ENVIRONMENT, secrets, optionalSecrets = [], triggers = [] } = routine;
  const ofHooks = triggers.flatMap((trigger) => (trigger.type === 'webhook' && trigger.secret) || []);
  return [
    ...[...new Set(secretsWantedBy(routine))].map((secret): Need => {
      const isOwn = secrets.includes(secret);
      const isOptional = isOwn ? optionalSecrets.includes(secret) : PROVIDER_SECRETS.includes(secret);
      return {
        secret,
        use: { kind: isOwn ? 'routine' : 'model', name },
        requiredIn: isOptional ? undefined : environment,
      };
    }),
    ...[...new Set(ofHooks)].map(
      (secret): Need => ({ secret, use: { kind: 'webhook', name }, requiredIn: environment }),
    ),
  ];
}
