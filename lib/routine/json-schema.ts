import { ARTIFACT_KEYS, ARTIFACT_TYPES } from '@/lib/artifacts/artifact';
import { ENVIRONMENTS } from '@/lib/environments';
import { isJsonObject, JSON_TYPES, type Json } from '@/lib/json';
import { CATCH_UPS, CRON_EXAMPLES, OVERLAPS, SCHEDULE_KEYS } from '@/lib/schedule/schedule';
import { END_STATUSES, ROUTINE_END_KEYS, TRIGGER_KEYS, WEBHOOK_KEYS } from '@/lib/triggers/trigger';
import { LABEL } from '@/lib/workers/labels';
import { BUILT_IN_AGENTS } from './built-ins';
import { ENGINE_INPUTS } from './engine-inputs';
import { CONCURRENCY_KEYS, WORKSPACE_KEYS } from './isolation';
import {
  AGENT_KEYS,
  CHECK_KEYS,
  CONSTRAINT_KEYS,
  HEAL_KEYS,
  type KeyTable,
  type KeyType,
  REPEAT_KEYS,
  ROUTINE_KEYS,
  SCHEMA_KEYWORD_NOTES,
  STEP_KEYS,
} from './keys';
import type { JsonSchema } from './model';
import { HEAL_MODES } from './model';
import { KEYWORDS, type KeywordValue } from './read/schema';
import { propertiesOf } from './schema';

// The language as a JSON Schema, for other editors and for the designer's completion. It takes all that the checker
// takes; references and data flow are beyond it. Draft 7 is the one that every editor reads.

const TEXT = ['string', 'number', 'boolean'];
const OWN_KEYS = { '^x-': {} };
const SCHEMA = { $ref: '#/definitions/schema' };
/** Editors match patterns without Unicode classes, so all that is not ASCII passes. */
const NAME = { pattern: '^(?:[\\w-]|[^\\x00-\\x7f])+$' };

const BY_TYPE: Record<KeyType, JsonSchema> = {
  text: { type: TEXT },
  texts: { type: [...TEXT, 'array'], items: { type: TEXT } },
  boolean: {
    type: ['boolean', 'string'],
    pattern: '^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$',
    examples: [true, false],
  },
  count: { type: ['integer', 'string'], minimum: 0, pattern: '^\\d+$' },
  duration: { type: ['number', 'string'], exclusiveMinimum: 0, pattern: '^\\d+(?:\\.\\d+)? ?[smhd]?$' },
  condition: { type: TEXT },
  map: { type: ['object'] },
  list: { type: ['array'] },
  any: {},
};

/** `details` adds what a table's types cannot say. */
function mapOf<Table extends KeyTable>(table: Table, details: { [Key in keyof Table]?: JsonSchema } = {}): JsonSchema {
  const properties: Record<string, JsonSchema> = {};
  const required: string[] = [];
  const spellings: JsonSchema[] = [];
  for (const [key, { type, description, alias, required: isRequired }] of Object.entries(table)) {
    const { type: types, ...rest } = BY_TYPE[type];
    const mayBeEmpty = !isRequired && ['map', 'list', 'text', 'texts'].includes(type);
    const base = Array.isArray(types) ? { type: mayBeEmpty ? [...types, 'null'] : types, ...rest } : rest;
    properties[key] = { description, ...base, ...details[key] };
    if (alias) {
      properties[alias] = properties[key];
      spellings.push(
        isRequired ? { oneOf: [{ required: [key] }, { required: [alias] }] } : { not: { required: [key, alias] } },
      );
    } else if (isRequired) required.push(key);
  }
  return {
    type: 'object',
    properties,
    patternProperties: OWN_KEYS,
    additionalProperties: false,
    ...(required.length > 0 && { required }),
    ...(spellings.length > 0 && { allOf: spellings }),
  };
}

const BY_KEYWORD_VALUE: Record<KeywordValue, JsonSchema> = {
  schema: SCHEMA,
  schemas: { type: 'array', minItems: 1, items: SCHEMA },
  named: { type: 'object', additionalProperties: SCHEMA },
  number: { type: 'number' },
  count: { type: 'integer', minimum: 0 },
  boolean: { type: 'boolean' },
  text: { type: 'string' },
  list: { type: 'array' },
  any: {},
};

function schemaOfSchemas(): JsonSchema {
  // The commonest keywords come first, as completion keeps this order.
  const properties: Record<string, JsonSchema> = {};
  for (const [keyword, description] of Object.entries(SCHEMA_KEYWORD_NOTES)) properties[keyword] = { description };
  for (const [keyword, value] of KEYWORDS) properties[keyword] = { ...properties[keyword], ...BY_KEYWORD_VALUE[value] };
  const type = { enum: JSON_TYPES };
  properties.type = { ...properties.type, anyOf: [type, { type: 'array' }], items: type, examples: JSON_TYPES };
  return { type: ['object', 'boolean', 'null'], properties, patternProperties: OWN_KEYS, additionalProperties: false };
}

/** Any part of an input may be a template, or left empty. */
function orTemplate({ description = '', ...schema }: JsonSchema): JsonSchema {
  for (const part of ['items', 'additionalProperties']) {
    if (isJsonObject(schema[part])) schema[part] = orTemplate(schema[part]);
  }
  return { description, anyOf: [schema, { type: ['string', 'null'], pattern: '\\{[{%]' }] };
}

const inputsOf = (inputs: [string, JsonSchema][]): Json =>
  Object.fromEntries(inputs.map(([name, schema]) => [name, orTemplate(schema)]));

function builtInCalls(): JsonSchema[] {
  return Object.values(BUILT_IN_AGENTS).flatMap(({ name, inputSchema }) => {
    if (!inputSchema?.properties) return [];
    const properties = inputsOf([...propertiesOf(inputSchema), ...Object.entries(ENGINE_INPUTS)]);
    return {
      if: { required: ['agent'], properties: { agent: { const: name } } },
      // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
      then: { required: ['inputs'], properties: { inputs: { ...inputSchema, properties } } },
    };
  });
}

function stepSchema(): JsonSchema {
  const check = { ...mapOf(CHECK_KEYS), type: [...TEXT, 'object'] };
  const step = mapOf(STEP_KEYS, {
    step: NAME,
    agent: { examples: Object.keys(BUILT_IN_AGENTS) },
    inputs: { properties: inputsOf(Object.entries(ENGINE_INPUTS)), additionalProperties: true },
    for_each: { type: ['array', 'string', 'object'] },
    repeat: mapOf(REPEAT_KEYS),
    check: { ...check, type: [...check.type, 'array'], items: check },
    heal: {
      ...mapOf(HEAL_KEYS, { mode: { enum: [...HEAL_MODES, null], examples: [...HEAL_MODES] } }),
      ...BY_TYPE.boolean,
      type: ['boolean', 'string', 'object'],
    },
  });
  return { ...step, allOf: [step.allOf ?? [], builtInCalls()].flat() };
}

function scheduleSchema(): JsonSchema {
  const cron = { pattern: '^\\s*(?:@[a-z]+|\\S+(?:\\s+\\S+){4})\\s*$', examples: CRON_EXAMPLES };
  const map = mapOf(SCHEDULE_KEYS, {
    cron,
    overlap: { enum: [...OVERLAPS, null], examples: [...OVERLAPS] },
    catch_up: { enum: [...CATCH_UPS, null], examples: [...CATCH_UPS] },
  });
  return { ...map, ...cron, type: ['string', 'object'] };
}

function triggerSchema(): JsonSchema {
  const status = { pattern: `^(?:${END_STATUSES.join('|')})$`, examples: [...END_STATUSES] };
  const routine = { ...mapOf(ROUTINE_END_KEYS, { status: { ...status, items: status } }), type: [...TEXT, 'object'] };
  return mapOf(TRIGGER_KEYS, { webhook: mapOf(WEBHOOK_KEYS), routine });
}

export const ROUTINE_SCHEMA: JsonSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'A Routinely routine',
  ...mapOf(ROUTINE_KEYS, {
    outputs: { type: ['object', 'string', 'null'] },
    inputs: { propertyNames: NAME, additionalProperties: SCHEMA },
    constraints: {
      ...mapOf(CONSTRAINT_KEYS, {
        max_cost: { type: ['number', 'string'], minimum: 0, pattern: '^\\$? ?\\d+(?:\\.\\d+)?$' },
      }),
      type: ['object', 'null'],
      additionalProperties: true,
    },
    schedule: scheduleSchema(),
    triggers: { items: triggerSchema() },
    concurrency: { ...mapOf(CONCURRENCY_KEYS), ...BY_TYPE.count, type: ['integer', 'string', 'object'], minimum: 1 },
    workspace: mapOf(WORKSPACE_KEYS),
    runs_on: { pattern: LABEL.source, items: { type: ['string', 'number', 'boolean'], pattern: LABEL.source } },
    environment: { enum: [...ENVIRONMENTS] },
    artifacts: { items: mapOf(ARTIFACT_KEYS, { name: NAME, type: { enum: [...ARTIFACT_TYPES] } }) },
    agents: { items: { $ref: '#/definitions/agent' } },
    workflow: { minItems: 1, items: { $ref: '#/definitions/step' } },
  }),
  definitions: {
    step: stepSchema(),
    agent: {
      ...mapOf(AGENT_KEYS, {
        name: NAME,
        input_schema: SCHEMA,
        output_schema: SCHEMA,
        command: { minItems: 1, items: { type: TEXT } },
        env: { additionalProperties: { type: TEXT } },
      }),
      required: ['name'],
    },
    schema: schemaOfSchemas(),
  },
};
