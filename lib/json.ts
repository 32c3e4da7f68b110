import { isInteger, parse } from 'lossless-json';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads JSON from another program. An integer beyond 2^53 becomes the text of its digits, so it is never rounded. */
export function parseJson(text: string): Json {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber: (digits) => (isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits)),
    // The last one wins, as in JSON.parse.
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Json;
}

/** Nothing for a text that is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Reads a key that a user chose, which may be `constructor` or `__proto__`. */
export function ownValue<Value>(record: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export const LIST_INDEX = /^(0|[1-9]\d*)$/;

/** Follows keys into objects and lists. Only the data's own fields and elements are found. */
export function valueAt(document: Json, keys: string[]): Json | undefined {
  return keys.reduce<Json | undefined>((value, key) => {
    if (Array.isArray(value)) return LIST_INDEX.test(key) ? value[Number(key)] : undefined;
    return isJsonObject(value) ? ownValue(value, key) : undefined;
  }, document);
}

/** A value as it reads inside text. */
export function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The same text whatever the order of keys. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

/** Whether a number is too large to tell from its neighbours, so that it may have been rounded. */
export function isBeyondExact(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** JSON Schema's names for the types. */
export type JsonType = 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object' | 'null';

const TYPE_WORDS: Record<JsonType, string> = {
  string: 'text',
  integer: 'an integer',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

export const JSON_TYPES = Object.keys(TYPE_WORDS) as JsonType[];

export function typeOf(value: Json): JsonType {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  return typeof value as 'string' | 'boolean' | 'object';
}

/** The types that a schema's `type` names, or nothing where it is silent. */
export function declaredTypes(schema: JsonObject | undefined): JsonType[] | undefined {
  const named = [schema?.type].flat();
  const types = JSON_TYPES.filter((type) => named.includes(type));
  return types.length > 0 ? types : undefined;
}

/** For labels, where `TYPE_WORDS` is for sentences. */
export const TYPE_NAMES: Record<JsonType, string> = {
  string: 'text',
  integer: 'integer',
  number: 'number',
  boolean: 'boolean',
  array: 'list',
  object: 'object',
  null: 'null',
};

export function nameTypes(types: JsonType[] | undefined): string {
  return types?.map((type) => TYPE_NAMES[type]).join(' or ') ?? 'any';
}

export function describeTypes(types: readonly JsonType[]): string {
  return types.map((type) => TYPE_WORDS[type]).join(' or ');
}

/** Variables or headers as text. Nil leaves its entry out, so that an optional input can fill one. */
export function textEntries(values: JsonObject): [name: string, text: string][] {
  return Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, textOf(value)]]));
}
