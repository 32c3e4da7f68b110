import { mapValues } from '@/lib/collections';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { summaryOf } from '@/lib/routine/agent-summary';
import { checkValue } from '@/lib/routine/contract';
import type { AgentDefinition, Routine } from '@/lib/routine/model';
import { whyOnlyAuthors } from '@/lib/routine/trial/right';
import { callSchemaOf } from '@/server/services/agent-call';
import { asJson, describeOperation, type Operation } from './operation';
import { CALL_AGENT, START_ROUTINE } from './run-operations';
import { type Components, fromZod } from './schemas';

// Each routine and agent has a path of its own, which OpenAPI matches before the one with `{name}`.

export const ROUTINES_TAG = "This project's routines";
export const AGENTS_TAG = "This project's agents";

type Described = [route: string, operation: JsonObject];

const START_BODY = fromZod(START_ROUTINE.body);
const CALL_BODY = fromZod(CALL_AGENT.body.pick({ inputs: true, wait: true, environment: true }));

/** The general operation, for one name. Each shares its parts, since a project can have thousands. */
function specialiser(general: Operation, tag: string, body: JsonObject) {
  const shared = describeOperation({ ...general, route: general.route.replace('{name}', 'x') }, tag);
  const properties = isJsonObject(body.properties) ? body.properties : {};
  return (name: string, inputs: Json, required: boolean, own: JsonObject): Described => {
    const schema = { ...body, properties: { ...properties, inputs }, ...(required && { required: ['inputs'] }) };
    const requestBody = { required, content: asJson(schema) };
    const route = general.route.replace('{name}', encodeURIComponent(name.toWellFormed()));
    return [route, { ...shared, operationId: `${general.id}.${name}`, ...own, requestBody }];
  };
}

const starting = specialiser(START_ROUTINE, ROUTINES_TAG, START_BODY);
const calling = specialiser(CALL_AGENT, AGENTS_TAG, CALL_BODY);

export function describeStart({ name, description, inputs }: Routine, components: Components): Described {
  const required = Object.keys(inputs).filter((key) => inputs[key]?.default === undefined);
  const properties = mapValues(inputs, (schema) => {
    const adopted = components.adopt(schema);
    return schema.default === null ? { anyOf: [adopted, { type: 'null' }], default: null } : adopted;
  });
  const schema = { type: 'object', properties, required, additionalProperties: false };
  return starting(name, schema, required.length > 0, { summary: `Start ${name}`, description: description ?? '' });
}

export function describeCall(agent: AgentDefinition, components: Components): Described {
  const schema = callSchemaOf(agent) ?? { type: 'object' };
  const role = whyOnlyAuthors(agent) ? 'author' : CALL_AGENT.role;
  return calling(agent.name, components.adopt(schema), !checkValue(schema, {}).ok, {
    summary: `Call ${agent.name}`,
    description: summaryOf(agent).description,
    'x-role': role,
    security: [{ token: [role] }],
  });
}
