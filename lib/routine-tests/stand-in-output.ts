import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { checkValue } from '@/lib/routine/contract';
import type { AgentDefinition, BuiltInName, JsonSchema } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';

const APPROVER = 'test';

const USUAL_OUTPUTS: Partial<Record<BuiltInName, JsonObject>> = {
  shell: { exit_code: 0, stdout: '', stderr: '' },
  http: { status: 200, headers: {}, body: '' },
  approval: { approved_by: APPROVER, approvers: [APPROVER], comment: '', values: {} },
};

type Completed = { output: Json; fault?: undefined } | { fault: string };

/** A stand-in's output with the usual values for what it leaves out, or how it breaks the agent's contract. */
export function completeOutput(agent: AgentDefinition, given: Json | undefined, inputs: Json): Completed {
  const usual = agent.kind === 'built-in' ? USUAL_OUTPUTS[agent.name] : undefined;
  const schema = contractOf(agent, inputs);
  const isPartial = usual && (given === undefined || isJsonObject(given));
  const output = isPartial ? { ...usual, ...given } : given === undefined ? emptyOf(schema) : given;
  const refuse = (why: string) => ({ fault: `The stand-in does not fit the output of "${agent.name}". ${why}` });

  if (usual && isJsonObject(output)) {
    const fields = Object.keys(agent.outputSchema?.properties ?? {});
    const unknown = Object.keys(output).find((key) => !fields.includes(key));
    if (unknown !== undefined)
      return refuse(`It has no field "${unknown}".${didYouMean(unknown, fields) || ` It has ${fields.join(', ')}.`}`);
    if ('json' in output && isJsonObject(inputs) && inputs.parse === undefined)
      return refuse('It has "json" only when the step says "parse: json".');
  }
  // A routine's schema is inferred, and does not tell which outputs may be nil.
  const present = agent.kind === 'routine' && isJsonObject(output) ? withoutNulls(output) : output;
  const checked = checkValue(schema, present);
  if (!checked.ok) return refuse(checked.problems.map(({ message }) => message).join(' '));
  return { output: agent.kind === 'routine' ? output : checked.value };
}

function contractOf(agent: AgentDefinition, inputs: Json): JsonSchema {
  const schema = agent.outputSchema ?? (agent.kind === 'model' ? { type: 'string' } : {});
  const form = agent.name === 'approval' && isJsonObject(inputs) ? inputs.form : undefined;
  if (!isJsonObject(form) || JSON.stringify(form).includes('"$ref"')) return schema;
  return { ...schema, properties: { ...(schema.properties as JsonObject), values: form } };
}

function emptyOf({ type }: JsonSchema): Json {
  return type === 'string' ? '' : type === 'object' ? {} : null;
}

function withoutNulls(output: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(output).filter(([, value]) => value !== null));
}

/** A stand-in to start from, for a message. */
export function sampleStandIn(agent: AgentDefinition, inputs: Json): JsonObject {
  const schema = contractOf(agent, inputs);
  const asked = isJsonObject(inputs) ? inputs : {};
  if (agent.name === 'shell') return { output: asked.parse ? { json: {} } : { stdout: '' } };
  if (agent.name === 'http') return { output: { status: 200, body: {} } };
  if (agent.name !== 'approval') return { output: sampleOf(schema, 0) };
  return { approve: true, ...(isJsonObject(asked.form) && { output: { values: sampleOf(asked.form, 0) } }) };
}

export function sampleOf(schema: Json | undefined, depth: number): Json {
  if (!isJsonObject(schema) || depth > 8) return {};
  const { properties = {}, required, minItems, minLength, minimum } = schema;
  const named = [schema.const, schema.default, ...[schema.examples, schema.enum].flat()].find((v) => v !== undefined);
  if (named !== undefined) return named;
  const type = [schema.type].flat()[0];
  if (type === 'string') return 'text'.padEnd(Math.min(Number(minLength ?? 0), 200), '.');
  if (type === 'number' || type === 'integer') return minimum ?? 0;
  if (type === 'boolean') return true;
  if (type === 'null') return null;
  if (type === 'array') return minItems ? [sampleOf(schema.items, depth + 1)] : [];
  const fields = Object.entries(isJsonObject(properties) ? properties : {});
  const needed = fields.filter(([key]) => !Array.isArray(required) || required.includes(key));
  return Object.fromEntries(needed.map(([key, field]) => [key, sampleOf(field, depth + 1)]));
}
