import type { EnvironmentName } from '@/lib/environments';
import { planOneStep } from '@/lib/replay/one-step';
import { holdsSecret } from '@/lib/replay/secrets';
import { newRunId } from '@/server/engine/run-id';
import { UserError } from '@/server/platform/errors';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Actor, App } from '../app';
import { assertUploadsExist } from '../runs/artifacts';
import { launchWithSecrets } from '../secrets/supply';
import { findDraft, type WantedDraft } from './draft';
import { readPastRun } from './past-runs';

interface StepRequest extends WantedDraft, Partial<Credentials> {
  step: string;
  /** The run whose inputs and upstream outputs are used. */
  run: string;
  trigger: string;
  environment?: EnvironmentName;
}

/** Starts a real run of one step of a draft, and gives its id. */
export async function startOneStep(app: App, actor: Actor, request: StepRequest): Promise<string> {
  const [{ project, file }, past] = await Promise.all([findDraft(app, request), readPastRun(app, request.run)]);
  if (past.state.routine.name !== file.name)
    throw new UserError(
      'invalid',
      `Run ${past.id} is of "${past.state.routine.name}". Choose a run of "${file.name}".`,
    );
  const plan = planOneStep(file.routine, request.step, past);
  if (plan.refusal !== undefined) throw new UserError('invalid', plan.refusal);

  const { routine, prelude } = plan;
  const inputs = Object.entries(past.inputs).filter(([name]) => Object.hasOwn(routine.inputs, name));
  const read = JSON.stringify([routine.steps, routine.agents]);
  const [hidden] = inputs.find(([name, value]) => holdsSecret(value) && read.includes(name)) ?? [];
  if (hidden)
    throw new UserError('invalid', `The input "${hidden}" held a secret in run ${past.id}. Choose another run.`);

  const { secrets, provider, environment, trigger } = request;
  const launch = await launchWithSecrets(
    app,
    project,
    { ...file, name: routine.name, routine },
    { inputs: Object.fromEntries(inputs), noCache: true, secrets, provider, environment },
    actor,
  );
  if (routine.artifacts) await assertUploadsExist(app, routine, launch.inputs);
  const [id, snapshot] = [newRunId(), { ...launch.snapshot, prelude }];
  const { triggerData } = past;
  await app.createRun({ id, ...launch, snapshot, actor: actor.name, trigger, triggerData, lane: app.lane });
  app.worker.adopt(id);
  return id;
}
