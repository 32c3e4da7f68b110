import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@/server/platform/settings';
import { ROUTINES_FOLDER } from '@/server/project/layout';
import { type CommonOptions, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { attend, startOf } from '../follow';
import type { ProgressOptions } from '../progress';
import { type PromptOptions, promptRequest } from '../run-prompt';
import { callerEnvironment, routineSource } from '../run-request';
import { type StartOptions, startRequest } from '../start-request';
import { printJson } from '../terminal';
import { uploaderOn } from '../uploads';
import { workerWaitLine } from '../worker-wait';

type RunOptions = CommonOptions &
  StartOptions &
  ProgressOptions &
  PromptOptions & { detach?: boolean; wait?: boolean; dryRun?: boolean };

export async function run(argument: string | undefined, given: RunOptions): Promise<number> {
  const prompted = await promptRequest(argument, given);
  const source = prompted?.source ?? (await routineSource(argument, given));
  const options = { ...given, ...prompted?.options };
  const env = await callerEnvironment(options);
  if (options.dryRun) return (await import('../dry-run')).dryRun(source, env, options);
  if (options.local) return (await import('../run-local')).runLocal(source, env, options);

  // Started in the wrong folder, it should not spend seconds on a new database there and leave it behind.
  const isDoubtful = 'name' in source ? !existsSync(join(options.project, ROUTINES_FOLDER)) : 'promptFor' in source;
  if (isDoubtful && !isRemote()) {
    const [{ findRoutine }, { loadProject }] = await Promise.all([
      import('@/server/services/launch/find-routine'),
      import('@/server/project/project'),
    ]);
    findRoutine(await loadProject(readSettings(options.project, env).projectDir), source);
  }

  return withClient({ ...options, runsSteps: true }, async (client) => {
    const request = await startRequest(client, source, env, options, uploaderOn(client));
    const { id } = await client.runs.start.mutate({ ...request, detach: options.detach });
    if (!options.detach) return attend(client, id, await startOf(client, id), options);
    const { wait } = await client.runs.placement.query({ id });
    if (wait) console.error(workerWaitLine(wait, id));
    if (options.json) printJson(await client.runs.report.query({ id }));
    else console.log(id);
    return EXIT.succeeded;
  });
}
