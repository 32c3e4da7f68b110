import { mapValues } from '@/lib/collections';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { type Shape, shapeOfSchema } from '@/lib/routine/shape';
import type { ApiDocument } from './document';

/** A list of fields shows neither alternatives nor maps. So "this or null" becomes one type, and a map's values `*`. */
function simplified(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(simplified);
  if (!isJsonObject(schema)) return schema;
  const folded = mapValues(schema, simplified);
  const { anyOf, ...rest } = folded;
  const values = folded.additionalProperties;
  if (!folded.properties && isJsonObject(values) && values.properties)
    return { ...folded, properties: { '*': values } };
  const [own, other, more] = Array.isArray(anyOf) ? anyOf : [];
  const isNullable = isJsonObject(own) && isJsonObject(other) && other.type === 'null' && !more;
  return isNullable ? { ...own, ...rest, nullable: true } : folded;
}

/** One shape, or one for each alternative. */
export function shapesOf({ components }: ApiDocument, schema: JsonObject): Shape[] {
  const root = { components: { schemas: simplified(components.schemas) } };
  const alternatives = Array.isArray(schema.oneOf) ? schema.oneOf : [schema];
  return alternatives.map((alternative) => shapeOfSchema(simplified(alternative), root));
}
