import { PREVIOUS } from '@/lib/artifacts/artifact';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import type { Dependency, Routine, Step } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import type { Happening } from '@/lib/run/events';
import { fieldAt } from '@/lib/run/secret-fields';
import { outputOf, type RunState, type StepState } from '@/lib/run/state';
import { hasEnded, type StepEnding } from '@/lib/run/status';
import { holdsSecret } from './secrets';
import { stepTrialName } from './step-trial';

/** The routine that runs one step, and the events that its run begins with. */
type OneStep = { routine: Routine; prelude: Happening[]; refusal?: undefined } | { refusal: string };

/** Cuts a draft down to one step, after the steps that it depends on as they ended in the run `past`. */
export function planOneStep(draft: Routine, id: string, past: { id: string; state: RunState }): OneStep {
  const step = draft.steps.find((each) => each.id === id);
  if (!step) {
    const ids = draft.steps.map((each) => each.id);
    return { refusal: `"${draft.name}" has no step "${id}".${didYouMean(id, ids)}` };
  }
  const upstream = draft.steps.filter((each) => step.dependencies.some((dependency) => dependency.step === each.id));
  for (const dependency of step.dependencies) {
    const goesOn = step.always || upstream.some((each) => each.id === dependency.step && each.continueOnError);
    const lack = lackIn(past.state.steps.get(dependency.step), dependency, goesOn);
    if (lack)
      return {
        refusal: `"${id}" needs the step "${dependency.step}", which ${lack} in run ${past.id}. Choose another run.`,
      };
  }

  const agents = agentsFor(draft, step);
  const names = [...(step.artifacts?.reads.map(({ name }) => name) ?? []), ...(step.artifacts?.outputs ?? [])];
  const definitions = (draft.artifacts?.definitions ?? []).filter(
    ({ name }) => names.includes(name) || JSON.stringify(step).includes(name + PREVIOUS),
  );
  // The producer of what is read only as `previous` is no dependency, and is skipped.
  const producers = draft.steps.filter(
    (each) => each !== step && !upstream.includes(each) && definitions.some(({ producer }) => producer === each.id),
  );
  const steps = [...[...producers, ...upstream].map(pinned), step];
  const used = JSON.stringify([step, agents, definitions, draft.hooks, draft.workspace]);
  const isInBucket = definitions.some(({ type }) => type === 's3-object');
  const routine: Routine = {
    ...draft,
    ...{ schedule: undefined, triggers: undefined, concurrency: undefined, hasBareOutput: undefined },
    ...{ name: stepTrialName(draft.name), steps, agents, outputs: {} },
    secrets: draft.secrets.filter((name) => isInBucket || used.includes(name)),
    artifacts: draft.artifacts && { ...draft.artifacts, definitions, finalReads: [] },
  };
  const stored = [...(past.state.artifacts?.stored.values() ?? [])].filter(
    ({ name, step: producer }) =>
      draft.artifacts?.pins.includes(name) || (names.includes(name) && upstream.some((each) => each.id === producer)),
  );
  const prelude = [
    ...producers.map(({ id }): Happening => ({ type: 'step.ended', step: id, status: 'skipped' })),
    ...upstream.flatMap((each) => endingOf(past.state.steps.get(each.id) as StepState, past.id)),
    ...stored.map((artifact): Happening => ({ type: 'artifact.stored', artifact: { fromRun: past.id, ...artifact } })),
    ...(draft.artifacts ? [{ type: 'artifacts.pinned' as const }] : []),
  ];
  return { routine, prelude };
}

function lackIn(step: StepState | undefined, { fields }: Dependency, goesOn: boolean): string | undefined {
  if (!step) return 'was not there';
  if (!hasEnded(step.status)) return 'has not ended';
  if (!goesOn && step.status !== 'succeeded' && step.status !== 'skipped')
    return step.status === 'failed' ? 'failed' : `was ${step.status}`;
  const seen = { output: outputOf(step) ?? null };
  // A draft must not get a secret by way of a run that had it.
  return fields.some((field) => holdsSecret(fieldAt(seen, field))) ? 'gave a secret' : undefined;
}

/** Others are left out, so that the run needs no key or secret for them. */
function agentsFor({ agents }: Routine, step: Step): Routine['agents'] {
  const { repair } = step.heal || {};
  const called = [step.agent, ...(step.forEach?.agents?.map(({ name }) => name) ?? [])];
  const names = new Set([...called, ...(repair ? [repair] : [])]);
  for (const name of names) {
    const agent = agents[name];
    if (agent?.kind === 'model') for (const subagent of agent.subagents ?? []) names.add(subagent);
    if (name === 'team')
      for (const member of Object.values(agents)) if (member.kind === 'model') names.add(member.name);
  }
  return {
    ...Object.fromEntries(Object.entries(agents).filter(([name]) => names.has(name))),
    set: BUILT_IN_AGENTS.set,
  };
}

/** It has ended before the run starts, and does nothing if a person resumes from it. */
function pinned({ id, line, timeoutSeconds }: Step): Step {
  return {
    ...{ id, line, timeoutSeconds, agent: 'set', inputs: {}, dependencies: [], checks: [], secretFields: [] },
    ...{ readFields: 'all', idempotent: true, continueOnError: true, always: false },
  };
}

function endingOf(ended: StepState, run: string): Happening[] {
  const { definition, error, reason, endedAt = 0 } = ended;
  const [step, output] = [definition.id, outputOf(ended)];
  const call: Happening[] = [
    { type: 'call.started', step, inputs: {}, repeatable: true },
    { type: 'call.ended', step, output, cached: { run, at: endedAt } },
  ];
  return [
    ...(output === undefined ? [] : call),
    { type: 'step.ended', step, status: ended.status as StepEnding, error, reason },
  ];
}
