import { Ajv2020 } from 'ajv/dist/2020.js';
import { isJsonObject } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';
import { propertiesOf } from '@/lib/routine/schema';

// The Messages API refuses a whole request for one tool's schema that breaks its rules.

const FIELD_NAME = /^[\w.-]{1,64}$/;
let ajv: Ajv2020 | undefined;

/** The rule holds only for the fields at a schema's root. */
export function hasOnlyPlainNames({ properties }: JsonSchema): boolean {
  return !isJsonObject(properties) || Object.keys(properties).every((name) => FIELD_NAME.test(name));
}

function isDraft2020({ $schema, ...schema }: JsonSchema): boolean {
  ajv ??= new Ajv2020({ strict: false, logger: false });
  return ajv.validateSchema(schema) === true;
}

/** A schema that the API would refuse goes into the description, and an outline takes its place. No field is renamed. */
export function offerable(description: string, schema: JsonSchema): { description: string; inputSchema: JsonSchema } {
  if (hasOnlyPlainNames(schema) && isDraft2020(schema)) return { description, inputSchema: schema };
  const fields = propertiesOf(schema)
    .filter(([name]) => FIELD_NAME.test(name))
    .map(([name, { type }]) => [name, type && isDraft2020({ type }) ? { type } : {}]);
  return {
    description: `${description}\n\nThe whole schema of its input, with the exact names to use: ${JSON.stringify(schema)}`,
    inputSchema: { type: 'object', properties: Object.fromEntries(fields) },
  };
}
