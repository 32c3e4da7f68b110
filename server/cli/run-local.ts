import { copyPath } from '@/lib/artifacts/copies';
import { reportRun } from '@/lib/run/report';
import { initialState } from '@/lib/run/state';
import { driveInMemory } from '@/server/engine/children/memory';
import { newRunId } from '@/server/engine/run-id';
import { temporaryBlobs } from '@/server/platform/blobs';
import { type Environment, readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { engineFor } from '@/server/runtime';
import { findRoutine, type RoutineSource } from '@/server/services/launch/find-routine';
import { prepareLaunch } from '@/server/services/launch/launch';
import { pinModels } from '@/server/services/launch/models';
import { onInterrupt } from './interrupt';
import { Progress, type ProgressOptions } from './progress';
import { printOutcome } from './report';
import { launchRequest, type RequestOptions, runnable } from './run-request';
import type { Uploader } from './uploads';

const keepHere: Uploader = async (name, pieces) => copyPath((await temporaryBlobs.put(pieces)).sha256, name);

/** The same engine on a memory journal: nothing is stored, and nobody can be asked. */
export async function runLocal(
  source: RoutineSource,
  env: Environment,
  options: RequestOptions & ProgressOptions,
): Promise<number> {
  const settings = readSettings(options.project, env);
  const project = await loadProject(settings.projectDir);
  const file = findRoutine(project, source);
  const request = await launchRequest(pinModels(project, runnable(file)).routine, options, env, keepHere);
  const launch = prepareLaunch(project, file, request, env);
  const { routine } = launch.snapshot;
  const origin = {
    id: newRunId(),
    routine: routine.name,
    actor: 'owner',
    trigger: 'command',
    environment: launch.environment,
    created_at: new Date().toISOString(),
  };

  const progress = new Progress(initialState(routine), options);
  if (routine.concurrency)
    progress.tell([{ level: 'warn', text: '--local takes no slot, so "concurrency" does not hold for this run.' }]);
  const engine = { ...engineFor(settings), callerEnv: process.env };
  const driving = driveInMemory({ ...origin, ...launch, events: [] }, engine, ({ events, lines }) =>
    progress.show(events, lines),
  );
  onInterrupt(2, () => driving.send({ type: 'cancel', by: origin.actor }));
  await driving.finished.finally(() => progress.close());
  return printOutcome(reportRun(origin, launch.inputs, progress.state, launch.snapshot.config), {
    ...options,
    isStored: false,
  });
}
