import type { EnvironmentName } from '@/lib/environments';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { hasRole } from '@/lib/roles';
import type { AgentDefinition, JsonSchema } from '@/lib/routine/model';
import { shapeOfSchema } from '@/lib/routine/shape';
import { takesSingleValue } from '@/lib/routine/step-inputs';
import { planTrial } from '@/lib/routine/trial/plan';
import { whyOnlyAuthors } from '@/lib/routine/trial/right';
import { inputsReadBy } from '@/lib/routine/trial/surroundings';
import type { RunReport } from '@/lib/run/report';
import { UserError } from '@/server/platform/errors';
import { findAgent } from '@/server/project/agent-catalog';
import type { Project, RoutineFile } from '@/server/project/project';
import type { Actor, App } from './app';
import { liveProject } from './publishing/live';
import { executeRun } from './runs/start';

/** Each becomes a line of the trial's routine. */
const MAX_INPUTS = 200;

interface AgentCall {
  name: string;
  inputs: Json;
  /** The routine that declares the agent, and values for those of its inputs that the agent's `env` reads. */
  routine?: string;
  routine_inputs?: JsonObject;
  environment?: EnvironmentName;
  wait: boolean;
  idempotencyKey?: string;
  trigger: string;
}

/** Runs one agent alone, as a trial, whose output is the run's `result`. */
export async function callAgent(app: App, actor: Actor, call: AgentCall, signal?: AbortSignal): Promise<RunReport> {
  const { agent, home } = locate(await liveProject(app), call);
  const reason = hasRole(actor.role, 'author') ? undefined : whyOnlyAuthors(agent, home?.name);
  if (reason) {
    const message = `"${agent.name}" ${reason}, so calling it alone needs the role "author", and you have "${actor.role}". An operator can start a routine that calls it.`;
    throw new UserError('forbidden', message);
  }

  const surroundings = home && {
    inputs: inputsReadBy(agent, home.routine?.inputs ?? {}),
    constraints: home.routine?.constraints.values ?? {},
    values: call.routine_inputs ?? {},
  };
  const closed = { ...agent, inputSchema: callSchemaOf(agent) };
  const trial = planTrial(closed, valueFor(agent, call.inputs), surroundings, { output: 'result' });
  if (trial.problems) {
    const faults = trial.problems.map(({ message }) => message).join(' ');
    throw new UserError('invalid', `The inputs do not fit agent "${agent.name}". ${faults}`, trial.problems);
  }
  const { environment, wait, idempotencyKey, trigger } = call;
  const request = { ...trial, environment, wait, idempotencyKey, trigger };
  const agentCall = { name: agent.name, home: home?.name, value: call.inputs };
  return executeRun(app, actor, { ...request, agentCall }, signal);
}

/** The agent's contract as the checker reads it: one that names its fields has no others, unless it says so. */
export function callSchemaOf({ inputSchema }: AgentDefinition): JsonSchema | undefined {
  const { fields, otherFields } = shapeOfSchema(inputSchema);
  return fields && !otherFields && inputSchema?.properties
    ? { ...inputSchema, additionalProperties: false }
    : inputSchema;
}

function valueFor(agent: AgentDefinition, inputs: Json): Json {
  const values = isJsonObject(inputs) ? Object.values(inputs) : undefined;
  // As in a step, the one value may stand under any name.
  if (takesSingleValue(agent.inputSchema)) return values?.length === 1 ? (values[0] as Json) : inputs;
  if (values && values.length <= MAX_INPUTS) return inputs;
  const message = values ? `"inputs" has over ${MAX_INPUTS} fields. Nest them in one.` : '"inputs" needs an object.';
  throw new UserError('invalid', message, [{ path: '', message }]);
}

function locate(project: Project, { name, routine }: AgentCall): { agent: AgentDefinition; home?: RoutineFile } {
  const shared = routine === undefined && project.agents.get(name);
  if (shared) return { agent: shared };
  const declared = [...project.routines.values()]
    .filter((home) => routine === undefined || home.name === routine)
    .flatMap((home) => (home.ownAgents ?? []).filter((own) => own.name === name).map((agent) => ({ agent, home })));
  if (declared.length > 1) {
    const homes = declared.map(({ home }) => home.name).join(', ');
    throw new UserError('invalid', `Several routines declare an agent "${name}": ${homes}. Name one as "routine".`);
  }
  if (declared[0]) return declared[0];
  if (routine !== undefined) throw new UserError('not-found', `No routine "${routine}" declares an agent "${name}".`);
  if (project.routines.has(name)) {
    throw new UserError('not-found', `"${name}" is a routine. Start it with POST /api/v1/routines/${name}/runs.`);
  }
  return { agent: findAgent(project, name, [...project.agents.values()]) };
}
