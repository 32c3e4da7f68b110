import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@/server/platform/errors';
import { readSettings } from '@/server/platform/settings';
import { ROUTINES_FOLDER } from '@/server/project/layout';
import type { RoutineSource } from '@/server/services/launch';
import { type Client, type CommonOptions, isRemote, withClient } from './connect';
import { EXIT } from './exit';
import { attend, startOf } from './follow';
import type { ProgressOptions } from './progress';
import { type PromptOptions, promptRequest } from './run-prompt';
import { callerEnvironment, launchRequest, type RequestOptions, routineSource, runnable } from './run-request';
import { printJson } from './terminal';
import { uploaderOn } from './uploads';

type RunOptions = CommonOptions &
  RequestOptions &
  ProgressOptions &
  PromptOptions & { detach?: boolean; wait?: boolean; cache?: boolean; draft?: boolean };

export async function run(argument: string | undefined, given: RunOptions): Promise<number> {
  const prompted = await promptRequest(argument, given);
  const source = prompted?.source ?? (await routineSource(argument, given));
  const options = { ...given, ...prompted?.options };
  const env = await callerEnvironment(options);
  if (options.local) return (await import('./run-local')).runLocal(source, env, options);

  // Started in the wrong folder, it should not spend seconds on a new database there and leave it behind.
  const isDoubtful = 'name' in source ? !existsSync(join(options.project, ROUTINES_FOLDER)) : 'promptFor' in source;
  if (isDoubtful && !isRemote()) {
    const [{ findRoutine }, { loadProject }] = await Promise.all([
      import('@/server/services/launch'),
      import('@/server/project/project'),
    ]);
    findRoutine(await loadProject(readSettings(options.project, env).projectDir), source);
  }

  return withClient({ ...options, runsSteps: true }, async (client) => {
    const draft = options.draft ? await draftOf(client, source) : undefined;
    const file = await ('name' in source
      ? client.routines.get.query(draft ?? source)
      : client.routines.check.mutate(source));
    const request = await launchRequest(runnable(file), options, env, uploaderOn(client));
    const { id } = await client.runs.start.mutate({
      ...request,
      routine: draft ?? ('name' in source ? source.name : source),
      detach: options.detach,
      noCache: options.cache === false,
    });
    if (!options.detach) return attend(client, id, await startOf(client, id), options);
    if (options.json) printJson(await client.runs.report.query({ id }));
    else console.log(id);
    return EXIT.succeeded;
  });
}

async function draftOf(client: Client, source: RoutineSource): Promise<{ name: string; version: number }> {
  const protection = 'name' in source && (await client.publishing.status.query(source));
  if (protection) return { name: protection.routine, version: protection.latest.version };
  throw new UserError('invalid', '--draft needs the name of a protected routine. Any other runs as its file is.');
}
