import type { JsonObject } from '@/lib/json';
import { holdsApproval } from '@/lib/review/approval';
import { uncacheableIn } from './cache';
import type { Analysis } from './check';
import { BARE_OUTPUT, type JsonSchema, type Routine, type RoutineAgent } from './model';
import { shapeOfNode } from './scope-shape';
import { objectShape, type Shape, UNKNOWN } from './shape';

/** A shape can hold itself, or another many times over. What lies past these is left unknown. */
const MAX_SCHEMA_DEPTH = 8;
const MAX_SCHEMA_PARTS = 2_000;

/** What the routines that call this one need to know of it. */
export function routineAsAgent(routine: Routine, source: string, analysis: Analysis | undefined): RoutineAgent {
  const { name, description, inputs, secrets, optionalSecrets, hasBareOutput } = routine;
  const outputs = analysis ? outputsOf(analysis) : UNKNOWN;
  const output = hasBareOutput ? (outputs.fields?.get(BARE_OUTPUT) ?? UNKNOWN) : outputs;
  const below = Object.values(routine.agents).map((agent) => (agent.kind === 'routine' ? agent.depth : 0));
  return {
    ...{ kind: 'routine', name, description, source, secrets, optionalSecrets, idempotent: false },
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(Object.entries(inputs).map(([key, schema]) => [key, withoutRefs(schema)])),
      required: Object.keys(inputs).filter((key) => inputs[key]?.default === undefined),
      additionalProperties: false,
    },
    outputSchema: schemaOf(output, { parts: 0 }, 0),
    depth: 1 + Math.max(...below, 0),
    uncacheable: uncacheableIn(routine),
    ...(routine.steps.some((step) => holdsApproval(routine, step)) && { hasApproval: true }),
  };
}

function outputsOf({ draft, scopes }: Analysis): Shape {
  return draft.outputs ? shapeOfNode(draft.outputs, scopes.at('plain')) : objectShape([]);
}

/** A `$ref` would lead elsewhere in a larger schema. The child's start checks the input in full. */
function withoutRefs(schema: JsonSchema): JsonSchema {
  if (!JSON.stringify(schema).includes('"$ref"')) return schema;
  return Object.fromEntries(Object.entries(schema).filter(([key]) => key === 'type' || key === 'description'));
}

function schemaOf(shape: Shape, count: { parts: number }, depth: number): JsonSchema {
  if (depth > MAX_SCHEMA_DEPTH || ++count.parts > MAX_SCHEMA_PARTS) return {};
  const { types, description, choices, fields, otherFields, element } = shape;
  const inner = (part: Shape): JsonSchema => schemaOf(part, count, depth + 1);
  const schema: JsonObject = {};
  if (types) schema.type = types.length === 1 ? (types[0] as string) : types;
  if (description) schema.description = description;
  if (choices) schema.enum = choices;
  if (element) schema.items = inner(element);
  if (fields) schema.properties = Object.fromEntries([...fields].map(([key, field]) => [key, inner(field)]));
  if (fields || otherFields)
    schema.additionalProperties = otherFields ? otherFields === UNKNOWN || inner(otherFields) : false;
  return schema;
}
