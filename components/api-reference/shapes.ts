import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import { type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { mapValues } from '@/lib/run/references';
import type { ApiDocument } from './document';

/** Zod writes "this or null" as two alternatives, of which a shape knows nothing. */
function withNullsFolded(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withNullsFolded);
  if (!isJsonObject(schema)) return schema;
  const folded = mapValues(schema, withNullsFolded);
  const { anyOf, ...rest } = folded;
  const [own, other, more] = Array.isArray(anyOf) ? anyOf : [];
  const isNullable = isJsonObject(own) && isJsonObject(other) && other.type === 'null' && !more;
  return isNullable ? { ...own, ...rest, nullable: true } : folded;
}

/** One shape, or one for each alternative. */
export function shapesOf({ components }: ApiDocument, schema: JsonObject): Shape[] {
  const root = { components: { schemas: withNullsFolded(components.schemas) } };
  const alternatives = Array.isArray(schema.oneOf) ? schema.oneOf : [schema];
  return alternatives.map((alternative) => shapeOfSchema(withNullsFolded(alternative), root));
}
