import {
  commandToSet,
  DEFAULT_ENVIRONMENT,
  type EnvironmentName,
  MAX_SECRET_BYTES,
  SECRET_NAME,
} from '@/lib/environments';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';

export interface SecretPlace {
  name: string;
  environment: EnvironmentName;
}

/** As in `SEALED_COLUMNS`. A value that is copied to another row cannot be opened there. */
const ownerOf = ({ environment, name }: SecretPlace): string => `secret ${environment} ${name}`;

export function assertKeyFits({ key }: Pick<App, 'key'>): void {
  if (key.mismatch) throw new UserError('unavailable', key.mismatch);
}

export async function setSecret(
  app: App,
  actor: Actor,
  { value, ...place }: SecretPlace & { value: string },
): Promise<void> {
  const fault = faultOf(place.name, value);
  if (fault) throw new UserError('invalid', fault.message, [fault]);
  assertKeyFits(app);
  const row = { sealed: app.key.seal(value, ownerOf(place)), setBy: actor.name, setAt: new Date() };
  await app.database.prisma.secret.upsert({
    where: { environment_name: place },
    create: { ...place, ...row },
    update: row,
  });
  await audit(app, actor, { action: 'secret.set', subject: place.name, detail: { environment: place.environment } });
  // What a routine lacks is part of how the pages show it.
  app.bus.publish({ type: 'project' });
}

/** No message repeats what was given: a wrong name is often the value itself. */
function faultOf(name: string, value: string): { path: string; message: string } | undefined {
  if (!SECRET_NAME.test(name)) {
    const message =
      "A secret's name has up to 100 letters, digits and _, and starts with no digit, such as GITHUB_TOKEN.";
    return { path: 'name', message };
  }
  const message =
    (value.trim() === '' && 'The value is empty.') ||
    (Buffer.byteLength(value) > MAX_SECRET_BYTES && `The value is over the limit of ${MAX_SECRET_BYTES / 1000} kB.`) ||
    ((value.includes('\0') || !value.isWellFormed()) && 'The value is not text. Encode it, for example as base64.');
  return message ? { path: 'value', message } : undefined;
}

export async function removeSecret(app: App, actor: Actor, place: SecretPlace): Promise<void> {
  const { name, environment } = place;
  const { count } = await app.database.prisma.secret.deleteMany({ where: place });
  if (count === 0)
    throw new UserError(
      'not-found',
      `There is no secret ${name} in ${environment}. "routinely secret list" shows them.`,
    );
  await audit(app, actor, { action: 'secret.removed', subject: name, detail: { environment } });
  app.bus.publish({ type: 'project' });
}

const READ =
  'SELECT name, sealed FROM "Secret" WHERE environment = $1 AND name = ANY($2::text[]) AND sealed IS NOT NULL';

/** Those of `names` that are set. The caller decides who may have them. With no names it asks nothing. */
export async function readSecrets(
  app: Pick<App, 'database' | 'key'>,
  environment: EnvironmentName,
  names: string[],
): Promise<Record<string, string>> {
  const possible = names.filter((name) => SECRET_NAME.test(name));
  if (possible.length === 0) return {};
  const rows = await app.database.query<{ name: string; sealed: string }>(
    READ,
    [environment, possible],
    'read secrets',
  );
  if (rows.length > 0) assertKeyFits(app);
  return Object.fromEntries(rows.map(({ name, sealed }) => [name, open(app, { environment, name }, sealed)]));
}

function open({ key }: Pick<App, 'key'>, place: SecretPlace, sealed: string): string {
  try {
    return key.unseal(sealed, ownerOf(place));
  } catch {
    const { name, environment } = place;
    const message = `The secret ${name} of ${environment} cannot be decrypted: its row was changed. Set it again with "${commandToSet(name, environment)}".`;
    throw new UserError('unavailable', message);
  }
}

/** For what must go on without the key, such as a page that lists providers. */
export function readableSecrets(...request: Parameters<typeof readSecrets>): Promise<Record<string, string>> {
  return readSecrets(...request).catch((error) => {
    if (error instanceof UserError) return {};
    throw error;
  });
}

/** All of the default environment's, to take them out of a text before a model sees it. */
export async function defaultSecrets(app: App): Promise<Record<string, string>> {
  const rows = await app.database.prisma.secret.findMany({
    where: { environment: DEFAULT_ENVIRONMENT },
    select: { name: true },
  });
  return readableSecrets(
    app,
    DEFAULT_ENVIRONMENT,
    rows.map(({ name }) => name),
  );
}
