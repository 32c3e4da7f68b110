import {
  declaredTypes,
  describeTypes,
  isBeyondExact,
  type Json,
  type JsonType,
  textOf,
  tryParseJson,
  typeOf,
} from '@/lib/json';
import type { JsonSchema } from './model';

type Parsed = { ok: true; value: Json } | { ok: false; message: string };

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const HINTS: Partial<Record<JsonType, string>> = {
  integer: 'Write digits only, such as 1200.',
  number: 'Write it with a point and no separators, such as 1200.5.',
  array: 'Write it as JSON, such as ["a", "b"].',
  object: 'Write it as JSON, such as {"a": 1}.',
};

export function readBoolean(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : undefined;
}

/** Reads what a person typed for an input. The schema decides: where it allows text or is silent, text stays text. */
export function parseInputText(schema: JsonSchema | undefined, text: string): Parsed {
  const choices = Array.isArray(schema?.enum) ? schema.enum : [];
  const choice = choices.find((value) => textOf(value) === text);
  if (choice !== undefined) return { ok: true, value: choice };

  const types = typesOf(schema);
  if (!types || types.includes('string')) return { ok: true, value: text };
  const trimmed = text.trim();
  if (NUMBER.test(trimmed) && (types.includes('number') || types.includes('integer'))) {
    const value = Number(trimmed);
    if (isBeyondExact(value)) {
      return { ok: false, message: 'This number is beyond 2^53 and would be rounded. Declare the input as a string.' };
    }
    if (types.includes('number') || !/\.\d*[1-9]\d*$/.test(trimmed)) return { ok: true, value };
  }
  const value = readBoolean(trimmed) ?? tryParseJson(trimmed);
  if (value !== undefined && typeof value !== 'number' && types.includes(typeOf(value))) return { ok: true, value };
  const hint = types.map((type) => HINTS[type]).find(Boolean);
  return { ok: false, message: `This input needs ${describeTypes(types)}.${hint ? ` ${hint}` : ''}` };
}

function typesOf(schema: JsonSchema | undefined): JsonType[] | undefined {
  const declared = declaredTypes(schema);
  if (declared || !schema) return declared;
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(alternatives)) return alternatives.flatMap((option) => typesOf(option as JsonSchema) ?? ['string']);
  if (schema.default === undefined || schema.default === null) return undefined;
  return [typeof schema.default === 'number' ? 'number' : typeOf(schema.default)];
}
