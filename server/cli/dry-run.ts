import { copyPath } from '@/lib/artifacts/copies';
import type { Plan } from '@/lib/plan/plan';
import { digestOf } from '@/server/platform/blobs';
import { UserError } from '@/server/platform/errors';
import { type Environment, readSettings } from '@/server/platform/settings';
import type { RoutineSource } from '@/server/services/launch/find-routine';
import { type CommonOptions, hasDatabase, withClient } from './connect';
import { EXIT } from './exit';
import { formatPlan } from './plan-text';
import { launchRequest, runnable } from './run-request';
import { NO_DRAFT, type StartOptions, startRequest } from './start-request';
import { paint, printJson } from './terminal';
import type { Uploader } from './uploads';

type Options = CommonOptions & StartOptions;

/** The path that an upload would get, with nothing stored. */
const onlyName: Uploader = async (name, pieces) => copyPath((await digestOf(pieces)).sha256, name);

export async function dryRun(source: RoutineSource, env: Environment, options: Options): Promise<number> {
  const plan =
    options.local || !hasDatabase(options)
      ? await planHere(source, env, options)
      : await withClient({ ...options, runsSteps: true }, async (client) =>
          client.runs.plan.mutate(await startRequest(client, source, env, options, onlyName)),
        );
  if (options.json) printJson(plan);
  else console.log(formatPlan(plan, paint(process.stdout)));
  return EXIT.succeeded;
}

async function planHere(source: RoutineSource, env: Environment, options: Options): Promise<Plan> {
  if (options.draft) throw new UserError('invalid', NO_DRAFT);
  const [{ loadProject }, { engineFor }, { findRoutine }, { checkLaunch }, { pinModels }, { makePlan }] =
    await Promise.all([
      import('@/server/project/project'),
      import('@/server/runtime'),
      import('@/server/services/launch/find-routine'),
      import('@/server/services/launch/launch'),
      import('@/server/services/launch/models'),
      import('@/server/services/plan/plan'),
    ]);
  const settings = readSettings(options.project, env);
  const project = await loadProject(settings.projectDir);
  const file = findRoutine(project, source);
  const request = await launchRequest(pinModels(project, runnable(file)).routine, options, env, onlyName);
  const launch = checkLaunch(project, file, { ...request, noCache: options.local || options.cache === false });
  const plan = await makePlan(project, launch, {
    engine: engineFor(settings),
    env,
    credentials: request,
    trigger: 'command',
  });
  const asking = new Set(options.local ? plan.approvals.map(({ step }) => step) : []);
  for (const step of asking)
    plan.problems.push({ step, message: 'With --local nobody can be asked, so an approval fails.' });
  return plan;
}
