import { isJsonObject, type Json, ownValue } from '@/lib/json';
import type { JsonSchema } from './model';

/** Follows a `$ref` within its own schema. No other kind is ever fetched. */
export function resolveRef(root: JsonSchema, ref: string): Json | undefined {
  if (ref !== '#' && !ref.startsWith('#/')) return undefined;
  let target: Json | undefined = root;
  for (const part of ref.split('/').slice(1)) {
    const key = part.replaceAll('~1', '/').replaceAll('~0', '~');
    if (Array.isArray(target)) target = target[Number(key)];
    else target = isJsonObject(target) ? ownValue(target, key) : undefined;
  }
  return target;
}

/** The schemas under `properties`. */
export function propertiesOf(schema: JsonSchema | undefined): [name: string, schema: JsonSchema][] {
  if (!isJsonObject(schema?.properties)) return [];
  return Object.entries(schema.properties).map(([name, property]) => [name, isJsonObject(property) ? property : {}]);
}

/** Fills in defaults, copying only what changes. Ajv's own way writes into the value. */
export function withDefaults(schema: Json | undefined, value: Json, root: JsonSchema): Json {
  if (!isJsonObject(schema) || typeof value !== 'object' || value === null) return value;
  const parts = Array.isArray(schema.allOf) ? [...schema.allOf] : [];
  if (typeof schema.$ref === 'string') parts.push(resolveRef(root, schema.$ref) ?? {});
  const filled = parts.reduce<Json>((current, part) => withDefaults(part, current, root), value);
  if (Array.isArray(filled)) {
    return isJsonObject(schema.items) ? filled.map((element) => withDefaults(schema.items, element, root)) : filled;
  }
  if (!isJsonObject(filled)) return filled;
  let result = filled;
  for (const [name, property] of propertiesOf(schema)) {
    const given = ownValue(filled, name);
    // A null default marks a field as optional; filled in, it would break the field's own type.
    const next = given === undefined ? copyOf(property.default ?? undefined) : withDefaults(property, given, root);
    if (next !== given && next !== undefined) result = { ...result, [name]: next };
  }
  return result;
}

/** Most fields have no default, and cloning nothing still shows in a step's profile. */
function copyOf<Value>(value: Value): Value {
  return typeof value === 'object' ? structuredClone(value) : value;
}
