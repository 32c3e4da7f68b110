import { z } from 'zod';
import { mapValues } from '@/lib/collections';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { resolveRef } from '@/lib/routine/schema';
import { ANSWERS } from './answers';

export const SCHEMAS_AT = '#/components/schemas/';

const NAMES = new Map<unknown, string>(Object.entries(ANSWERS).map(([name, schema]) => [schema, name]));

/** What a caller may send, as JSON Schema. Named schemas become references, but for the one that is being `defined`. */
export function fromZod(schema: z.ZodType, defined?: z.core.$ZodType): JsonObject {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const name = zodSchema === defined ? undefined : NAMES.get(zodSchema);
      if (name) {
        for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
        jsonSchema.$ref = SCHEMAS_AT + name;
      }
      // Text that is piped into a list of words can only be one of them.
      if (zodSchema instanceof z.ZodPipe && zodSchema.out instanceof z.ZodEnum) jsonSchema.enum = zodSchema.out.options;
      // Zod gives these to every integer, and they say nothing.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return converted as JsonObject;
}

const HOLDS_DATA = new Set(['default', 'const', 'enum', 'examples']);
const HOLDS_NAMES = new Set(['properties', 'patternProperties', 'dependentSchemas']);
/** An `$id` would make a document of the schema, and might be another's too. */
const LEFT_OUT = new Set(['$id', '$schema', '$defs', 'definitions']);

function withReferences(schema: Json, addressOf: (ref: string) => string): Json {
  const inner = (part: Json): Json => withReferences(part, addressOf);
  if (Array.isArray(schema)) return schema.map(inner);
  if (!isJsonObject(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([key, value]): [string, Json][] => {
    if (LEFT_OUT.has(key)) return [];
    if (key === '$ref' && typeof value === 'string') return [[key, addressOf(value)]];
    if (HOLDS_NAMES.has(key) && isJsonObject(value)) return [[key, mapValues(value, inner)]];
    return [[key, HOLDS_DATA.has(key) ? value : inner(value)]];
  });
  return Object.fromEntries(entries);
}

const ANSWER_SCHEMAS = mapValues(ANSWERS, (schema) => fromZod(schema, schema));

/** The document's `components.schemas`. */
export class Components {
  readonly schemas: JsonObject = { ...ANSWER_SCHEMAS };
  private count = 0;

  /** A user's schema, fit for the document. What it refers to moves here, as tools follow no other reference well. */
  adopt(schema: JsonObject): Json {
    const names = new Map<string, string>();
    const addressOf = (ref: string): string => {
      if (!names.has(ref)) {
        const name = `Input${++this.count}`;
        names.set(ref, name);
        this.schemas[name] = withReferences(resolveRef(schema, ref) ?? {}, addressOf);
      }
      return SCHEMAS_AT + names.get(ref);
    };
    return withReferences(schema, addressOf);
  }
}
