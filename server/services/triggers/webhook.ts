import { randomUUID } from 'node:crypto';
import { commandToSet, DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { ownValue } from '@/lib/json';
import { hasRole } from '@/lib/roles';
import type { Verdict } from '@/lib/triggers/delivery';
import type { TriggerSource } from '@/lib/triggers/trigger';
import { UserError } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import type { Project, RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { serverSecret } from '../launch/credentials';
import { liveProject } from '../publishing/live';
import { readableSecrets } from '../secrets/store';
import { recordDelivery } from './deliveries';
import { fire, firstError } from './fire';
import {
  bodyOf,
  deliveryIdOf,
  describeProof,
  type HookRequest,
  headersOf,
  kindOf,
  proves,
  tokenOf,
} from './hook-request';
import { maskServerSecrets } from './server-secrets';

const HOUR_MS = 3_600_000;

/** One answer for every cause, so that a stranger cannot tell which routines exist. */
const REFUSAL =
  'This delivery is refused. Sign the body with the secret of the webhook, in X-Hub-Signature-256, or send a token as "Authorization: Bearer TOKEN". The Events page says what was wrong.';

export async function receiveWebhook(app: App, name: string, request: HookRequest): Promise<Verdict> {
  const project = await liveProject(app);
  const file = project.routines.get(name);
  const token = tokenOf(request);
  const holder = token ? await app.actorOfToken(token) : undefined;
  const actor = holder && hasRole(holder.role, 'operator') ? holder.name : undefined;
  const stored = await storedHookSecrets(app, file);
  const secretOf = (secret: string) => ownValue(stored, secret) ?? serverSecret(project, secret, app.settings.env);
  const hears = (trigger: TriggerSource): boolean =>
    trigger.type === 'webhook' && (actor !== undefined || proves(request, trigger.secret && secretOf(trigger.secret)));

  if (!file?.listing?.triggers.some(hears)) {
    if (file) recordRefusal(app, file.name, explainRefusal(app, project, file, request, secretOf));
    throw actor
      ? new UserError('not-found', `There is no routine "${name}" with a "webhook" among its "triggers".`)
      : new UserError('unauthenticated', REFUSAL);
  }

  const [subject, sourceId] = [kindOf(request), deliveryIdOf(request)];
  const record = { routine: name, type: 'webhook' as const, subject, sourceId };
  let data: ReturnType<typeof dataOf>;
  try {
    data = maskServerSecrets(app, project, dataOf(request), stored);
  } catch (error) {
    if (error instanceof UserError) await recordDelivery(app, { ...record, outcome: 'failed', reason: error.message });
    throw error;
  }
  const verdict: Verdict =
    subject === 'ping'
      ? { outcome: 'ping', reason: 'The sender tested the webhook, and its secret is right.' }
      : await fire(app, project, file, { type: 'webhook', key: sourceId ?? randomUUID(), data, actor, hears });
  if (verdict.outcome === 'duplicate') verdict.reason = 'A delivery with this id has already started a run.';
  await recordDelivery(app, { ...record, ...verdict, data });
  return verdict;
}

/** They only prove the sender, and reach no step. The store is asked for any name, or the time would tell which exist. */
function storedHookSecrets(app: App, file: RoutineFile | undefined): Promise<Record<string, string>> {
  const names =
    file?.listing?.triggers.flatMap((trigger) => (trigger.type === 'webhook' && trigger.secret) || []) ?? [];
  return readableSecrets(app, file?.routine?.environment ?? DEFAULT_ENVIRONMENT, names.length > 0 ? names : ['_']);
}

const dataOf = (request: HookRequest) => ({ body: bodyOf(request), headers: headersOf(request) });

/** Nothing of a stranger's is kept, and a flood is one row an hour. It is not awaited, or its time would tell. */
function recordRefusal(app: App, routine: string, reason: string): void {
  const key = `${Math.floor(Date.now() / HOUR_MS)} ${reason}`;
  recordDelivery(app, { routine, type: 'webhook', key, outcome: 'refused', reason }).catch((error) =>
    warn('cannot record a refused webhook', error),
  );
}

function explainRefusal(
  { key }: App,
  project: Project,
  file: RoutineFile,
  request: HookRequest,
  secretOf: (name: string) => string | undefined,
): string {
  const hooks = file.listing?.triggers.filter((trigger) => trigger.type === 'webhook') ?? [];
  if (hooks.length === 0) return file.routine ? 'The routine has no "webhook" among its "triggers".' : firstError(file);
  const names = hooks.flatMap(({ secret }) => secret ?? []);
  if (names.length === 0) return 'The webhook names no secret, so it takes only the API token of an operator.';
  const unset = names.find((secret) => !secretOf(secret)?.trim());
  if (!unset) return describeProof(request);
  if (key.mismatch) return key.mismatch;
  const command = commandToSet(unset, file.routine?.environment ?? DEFAULT_ENVIRONMENT);
  return project.settings.secretsFromEnv.includes(unset)
    ? `The secret ${unset} is missing or empty in the server's environment.`
    : `The server does not have the secret ${unset}. Store it with "${command}". Or list it under "secrets_from_env" in routinely.yaml.`;
}
