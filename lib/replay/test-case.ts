import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import { isJsonObject, type Json, type JsonObject, ownValue } from '@/lib/json';
import { MATCHERS } from '@/lib/routine-tests/match';
import { fileSteps } from '@/lib/run/elements';
import { reportHeals } from '@/lib/run/report';
import type { RunState } from '@/lib/run/state';
import type { PastRun } from './past-run';
import { type Detail, type Family, familyOf, stepsOf } from './recording';
import { standInsOf } from './test-stand-ins';

export interface TestPlan {
  name: string;
  detail: Detail;
  /** Whether it expects the heals and the type of the run's error too. */
  isStrict: boolean;
  /** The optional secrets that the run did not have. */
  unset: string[];
  /** The project's, today. */
  config: JsonObject;
  /** What a rehearsal of the run gave, where one took its path. */
  outputsAgain?: JsonObject;
}

const READS_CLOCK = /['"](now|today)\\?['"]/;

/** A stored run as one test of a test file. */
export function testCaseOf(past: PastRun, plan: TestPlan): JsonObject {
  const { state, snapshot, environment } = past;
  const family = familyOf(past);
  const definitions = JSON.stringify([...new Set([...family.values()].map(({ routine }) => routine))]);
  const reads = (word: string) => definitions.includes(word);
  const { headers = {}, ...trigger } = past.triggerData ?? {};
  const config = Object.entries(snapshot.config).filter(
    ([key, value]) => reads(key) && JSON.stringify(value) !== JSON.stringify(ownValue(plan.config, key)),
  );
  return withoutEmpty({
    name: plan.name,
    environment: environment === (state.routine.environment ?? DEFAULT_ENVIRONMENT) ? undefined : environment,
    now: reads('started_at') ? new Date(state.startedAt ?? 0).toISOString() : undefined,
    inputs: past.inputs,
    config: Object.fromEntries(config),
    secrets: Object.fromEntries(plan.unset.map((name) => [name, null])),
    trigger: /\btrigger[.[ ]/.test(definitions)
      ? { type: past.trigger, ...trigger, ...(/\btrigger(\.headers|[[ ])/.test(definitions) && { headers }) }
      : undefined,
    artifacts: earlierArtifacts(family),
    steps: standInsOf(family, plan.detail),
    expect: expectationsOf(family, state, plan),
  });
}

function withoutEmpty(fields: Record<string, Json | undefined>): JsonObject {
  const isEmpty = (value: Json) => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) => (value === undefined || isEmpty(value) ? [] : [[key, value]])),
  );
}

/** What the run took from earlier runs. Of a file it stands in only for its being there. */
function earlierArtifacts(family: Family): JsonObject {
  const entries = [...family].flatMap(([prefix, { routine, artifacts }]) =>
    (routine.artifacts?.pins ?? []).flatMap((name) => {
      const stored = artifacts?.stored.get(name);
      return stored ? [[prefix + name, stored.value ?? '']] : [];
    }),
  );
  return Object.fromEntries(entries);
}

/** A run that was cancelled, or waits for a person, is tested as far as it came. */
function expectationsOf(family: Family, state: RunState, { isStrict, outputsAgain }: TestPlan): JsonObject {
  const isWhole = state.status === 'succeeded' || (state.status === 'failed' && !state.stopping);
  const steps = fileSteps(state).filter(({ status }) => isWhole || status === 'succeeded');
  const heals = [...stepsOf(family)].flatMap(([step, its]) =>
    reportHeals(its).map(({ error_type, action }) => ({ step, error_type, action })),
  );
  const timeless = Object.entries(state.outputs).filter(([name]) => !readsClock(family, state, name));
  return withoutEmpty({
    status: state.status === 'succeeded' ? 'succeeded' : 'failed',
    error: isStrict && isWhole ? state.error?.type : undefined,
    outputs: outputsAgain && repeatablePart(Object.fromEntries(timeless), outputsAgain),
    steps: Object.fromEntries(steps.map(({ definition, status }) => [definition.id, status])),
    heals: isStrict ? heals : undefined,
  });
}

/** Whether an output may hold `"now"`, by way of steps that really run in a test. Today's date would pass only today. */
function readsClock(family: Family, { routine }: RunState, output: string): boolean {
  const template = JSON.stringify(routine.outputs[output] ?? null);
  const isBelow = [...family].some(
    ([prefix, child]) => prefix !== '' && READS_CLOCK.test(JSON.stringify(child.routine)),
  );
  const reached = new Set(routine.steps.filter(({ id }) => template.includes(id)));
  for (const { agent, inputs, dependencies } of reached) {
    const isCall = routine.agents[agent]?.kind === 'routine';
    if (!isCall && agent !== 'set' && agent !== 'filter') continue;
    if (READS_CLOCK.test(JSON.stringify(inputs)) || (isCall && isBelow)) return true;
    const read = new Set(dependencies.filter(({ fields }) => fields.length > 0).map(({ step }) => step));
    for (const step of routine.steps) if (read.has(step.id)) reached.add(step);
  }
  return READS_CLOCK.test(template);
}

/** The part of a value that came out the same twice. A map is expected in part, and a list whole. */
function repeatablePart(value: Json, again: Json | undefined): Json | undefined {
  if (Array.isArray(value)) {
    const parts =
      Array.isArray(again) && again.length === value.length
        ? value.map((each, index) => repeatablePart(each, again[index]))
        : [undefined];
    return parts.every((part) => part !== undefined) ? parts : undefined;
  }
  if (!isJsonObject(value)) return value === again ? value : undefined;
  if (!isJsonObject(again)) return undefined;
  const fields = Object.entries(value).flatMap(([key, field]) => {
    const part = MATCHERS.includes(key) ? undefined : repeatablePart(field, ownValue(again, key));
    return part === undefined ? [] : [[key, part]];
  });
  return Object.fromEntries(fields);
}
