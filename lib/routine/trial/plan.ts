import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { settingsOf } from '@/lib/routine/agent-summary';
import { checkValue, type Problem } from '@/lib/routine/contract';
import { freeId } from '@/lib/routine/edit/ids';
import type { Intent } from '@/lib/routine/edit/intent';
import { planEdit } from '@/lib/routine/edit/plan';
import type { AgentDefinition } from '@/lib/routine/model';
import { inputSyntax, takesSingleValue } from '@/lib/routine/step-inputs';
import { trialName } from './name';
import type { Surroundings } from './surroundings';

/** What `runs.start` takes, or why the value does not fit the agent. */
type Trial =
  { routine: { file: string; source: string }; inputs: JsonObject; problems?: undefined } | { problems: Problem[] };

/**
 * A routine of one step that calls the agent with `value`. The value travels as the run's inputs, so it is never
 * rendered as a template. `home` is given for an agent that a routine declares, with values for its `inputs`.
 * `output` names an output of the run that holds the agent's.
 */
export function planTrial(
  agent: AgentDefinition,
  value: Json,
  home?: Surroundings & { values: JsonObject },
  { output }: { output?: string } = {},
): Trial {
  const checked = agent.inputSchema && checkValue(agent.inputSchema, value);
  if (checked?.ok === false) return { problems: checked.problems };

  const schemas = new Map(Object.entries(home?.inputs ?? {}));
  const inputs = new Map(Object.entries(home?.values ?? {}));
  const given = isJsonObject(value) && !takesSingleValue(agent.inputSchema) ? value : { value };
  const templates = Object.entries(given).map(([key, field]): [string, Json] => {
    const syntax = inputSyntax(agent, key);
    // The language takes a condition only as the routine's own text.
    if (syntax === 'condition') return [key, field];
    const name = freeId(key, schemas.keys());
    schemas.set(name, {});
    inputs.set(name, field);
    // A command is the script itself, where any other value would be quoted into one.
    return [key, `{{ inputs["${name}"]${syntax === 'command' ? ' | raw' : ''} }}`];
  });

  const step = freeId(agent.name, []);
  const keys: JsonObject = {
    description: `Tries the agent ${agent.name}.`,
    inputs: Object.fromEntries(schemas),
    ...(home && { constraints: home.constraints, agents: [declarationOf(agent)] }),
    workflow: [{ step, agent: agent.name, inputs: Object.fromEntries(templates) }],
    ...(output && { outputs: { [output]: `{{ steps["${step}"].output }}` } }),
  };
  const intents = Object.entries(keys).map(
    ([key, value]): Intent => ({ type: 'set', owner: 'routine', path: [key], value }),
  );
  const plan = planEdit('description:\n', { type: 'batch', intents });
  if (plan.refusal !== undefined) return { problems: [{ path: '', message: plan.refusal }] };
  return {
    routine: { file: `${trialName(agent.name.replaceAll('/', ''))}.yaml`, source: plan.text },
    inputs: Object.fromEntries(inputs),
  };
}

function declarationOf(agent: AgentDefinition): JsonObject {
  const keys = {
    name: agent.name,
    ...settingsOf(agent),
    env: agent.kind === 'program' ? agent.env : undefined,
    input_schema: agent.inputSchema,
    output_schema: agent.outputSchema,
  };
  return Object.fromEntries(
    Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
}
