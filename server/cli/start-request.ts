import { UserError } from '@/server/platform/errors';
import type { Environment } from '@/server/platform/settings';
import type { RoutineSource } from '@/server/services/launch/find-routine';
import type { Client } from './connect';
import { launchRequest, type RequestOptions, runnable } from './run-request';
import type { Uploader } from './uploads';

export interface StartOptions extends RequestOptions {
  cache?: boolean;
  draft?: boolean;
}

/** What starts a run, or plans it, where there is a database. */
export async function startRequest(
  client: Client,
  source: RoutineSource,
  env: Environment,
  options: StartOptions,
  upload: Uploader,
) {
  const draft = options.draft ? await draftOf(client, source) : undefined;
  const file = await ('name' in source
    ? client.routines.get.query(draft ?? source)
    : client.routines.check.mutate(source));
  return {
    ...(await launchRequest(runnable(file), options, env, upload)),
    routine: draft ?? ('name' in source ? source.name : source),
    noCache: options.cache === false,
  };
}

export const NO_DRAFT = '--draft needs the name of a protected routine. Any other runs as its file is.';

async function draftOf(client: Client, source: RoutineSource): Promise<{ name: string; version: number }> {
  const protection = 'name' in source && (await client.publishing.status.query(source));
  if (protection) return { name: protection.routine, version: protection.latest.version };
  throw new UserError('invalid', NO_DRAFT);
}
