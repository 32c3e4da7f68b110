import { ANSWER_SCHEMA, type Answer } from '@/lib/describe/prompt';
import type { ModelSetup } from '@/lib/routine/model';
import { replay } from '@/lib/run/reducer';
import { outputOf, stepOf } from '@/lib/run/state';
import type { Usage } from '@/lib/run/usage';
import { drive } from '@/server/engine/drive';
import { memoryJournal } from '@/server/engine/journal/memory';
import { newRunId } from '@/server/engine/run-id';
import { checkRoutineText, type Project, type RoutineFile } from '@/server/project/project';
import type { App } from '../app';
import { launchWithSecrets, obstacleWithSecrets } from '../secrets/supply';

// The question is a run of one step that is stored nowhere, so it has a run's provider, retries, budget and cancelling.

const STEP = 'draft';

type Outcome = ({ answer: Answer } | { failure: string }) & { usage: Usage[] };

function routineOf(project: Project): RoutineFile {
  const source = JSON.stringify({
    inputs: { task: { type: 'string' } },
    constraints: { max_heal_attempts: 2, heal_timeout: '1m' },
    agents: [
      {
        name: 'author',
        role: 'Write routines.',
        tools: [],
        max_turns: 4,
        input_schema: { type: 'string' },
        output_schema: ANSWER_SCHEMA,
      },
    ],
    workflow: [{ step: STEP, agent: 'author', timeout: '5m', inputs: { task: '{{ inputs.task }}' } }],
  });
  return checkRoutineText(project, 'routines/describe-it.yaml', source);
}

export async function hasProvider(app: App): Promise<boolean> {
  const project = await app.project();
  const file = routineOf(project);
  return file.routine !== undefined && !(await obstacleWithSecrets(app, project, file));
}

export async function askModel(app: App, systemPrompt: string, task: string, signal?: AbortSignal): Promise<Outcome> {
  const project = await app.project();
  const launch = await launchWithSecrets(app, project, routineOf(project), { inputs: { task } });
  const { routine: plain, models } = launch.snapshot;
  const agents = { ...plain.agents };
  if (agents.author?.kind === 'model') agents.author = { ...agents.author, role: undefined, systemPrompt };
  const routine = { ...plain, agents };
  const snapshot = { ...launch.snapshot, routine, models: models && providersOnly(models) };

  signal?.throwIfAborted();
  const journal = memoryJournal({ canPark: false, onEntry: () => {} });
  const run = { ...launch, snapshot, id: newRunId(), trigger: 'page', events: [] };
  const driving = drive(run, journal, app.engine, { hasMail: false });
  const abandon = (): void => driving.abandon(signal?.reason);
  signal?.addEventListener('abort', abandon);
  await driving.finished.catch((error) => {
    if (!signal?.aborted) throw error;
  });
  signal?.removeEventListener('abort', abandon);

  const step = stepOf(replay(routine, journal.events), STEP);
  const usage = step.attempts.flatMap(({ effects }) => effects.flatMap((effect) => effect.usage ?? []));
  if (step.status === 'succeeded') return { answer: outputOf(step) as unknown as Answer, usage };
  return { failure: step.attempts.at(-1)?.failure?.message ?? step.error?.message ?? 'It was cancelled.', usage };
}

/** Describing runs nothing of the project's, and sends none of its files. */
function providersOnly(models: ModelSetup): ModelSetup {
  return { ...models, memory: '', hooks: [], mcpServers: {}, skills: [], diagnosisModel: undefined };
}
