import { fullFormats } from 'ajv-formats/dist/formats.js';
import { declaredTypes, isJsonObject, JSON_TYPES, type Json } from '@/lib/json';
import type { Report } from '@/lib/report';
import { checkValue } from '@/lib/routine/contract';
import type { JsonSchema } from '@/lib/routine/model';
import { compilePattern } from '@/lib/routine/pattern';
import { resolveRef } from '@/lib/routine/schema';
import { didYouMean, nearest } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { isNull, toJson, type YamlEntry, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';

import { quoteFix, warnOfRespelling } from './values';

// Checked here and not against the meta-schema, which would cost every `lint` a tenth of a second, point at no line,
// and let a misspelt keyword pass.

const KEYWORDS_BY_VALUE = {
  schema: 'items additionalProperties contains propertyNames not if then else unevaluatedItems unevaluatedProperties',
  schemas: 'allOf anyOf oneOf prefixItems',
  named: 'properties patternProperties dependentSchemas $defs definitions',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf',
  count: 'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
  boolean: 'uniqueItems readOnly writeOnly deprecated nullable',
  text: 'title description format pattern $ref $id $schema $comment contentMediaType contentEncoding',
  list: 'enum examples required',
  any: 'type const default example dependentRequired',
};

export type KeywordValue = keyof typeof KEYWORDS_BY_VALUE;

export const KEYWORDS = new Map(
  Object.entries(KEYWORDS_BY_VALUE).flatMap(([value, names]) =>
    names.split(' ').map((name) => [name, value as KeywordValue] as const),
  ),
);

const scalarOf = (node: YamlNode): unknown => (node.kind === 'scalar' ? node.value : undefined);
const isSchema = (node: YamlNode): boolean => node.kind === 'map' || typeof scalarOf(node) === 'boolean';

const NEEDS: Record<KeywordValue, [words: string, holds: (node: YamlNode) => boolean]> = {
  schema: ['a schema', (node) => node.kind !== 'list'],
  schemas: ['a list of schemas', (node) => node.kind === 'list' && node.items.length > 0],
  named: ['a map of names to schemas', (node) => node.kind === 'map'],
  number: ['a number', (node) => typeof scalarOf(node) === 'number'],
  count: ['a whole number', (node) => Number.isInteger(scalarOf(node)) && Number(scalarOf(node)) >= 0],
  boolean: ['true or false', (node) => typeof scalarOf(node) === 'boolean'],
  text: ['text', (node) => typeof scalarOf(node) === 'string'],
  list: ['a list', (node) => node.kind === 'list'],
  any: ['', () => true],
};

/** Reads a JSON Schema. After an error it gives the schema that says nothing, so that nothing follows from it. */
export function readSchema(report: Report, node: YamlNode): JsonSchema {
  const root = toJson(node);
  const schema = isJsonObject(root) ? root : {};
  const before = report.errorCount;
  new SchemaReader(report, schema).read(node);
  return report.errorCount === before ? schema : {};
}

class SchemaReader {
  constructor(
    private readonly report: Report,
    private readonly root: JsonSchema,
  ) {}

  read(node: YamlNode): void {
    if (!isSchema(node)) {
      const type = JSON_TYPES.find((name) => name === scalarOf(node));
      const schema = `{ type: ${type ?? 'string'} }`;
      const fix = type && { title: `Change to ${schema}`, edits: [{ ...node.range, text: schema }] };
      this.report.error('invalid-schema', node.range, `This needs a JSON Schema, such as ${schema}.`, fix);
    }
    if (node.kind !== 'map') return;
    const before = this.report.errorCount;
    for (const entry of node.entries.values()) this.readKeyword(entry, node);
    if (this.report.errorCount === before) this.checkDefault(node);
    if (this.report.errorCount === before) this.checkNumbersAsText(node);
  }

  private checkNumbersAsText({ entries }: YamlMap): void {
    const type = entries.get('type')?.value;
    if (!type || !declaredTypes({ type: toJson(type) })?.includes('string')) return;
    for (const keyword of ['default', 'const', 'enum']) {
      const value = entries.get(keyword)?.value;
      const nodes = value?.kind === 'list' ? value.items : value ? [value] : [];
      for (const node of nodes) warnOfRespelling(this.report, node);
    }
  }

  private fail(node: YamlNode, message: string): void {
    this.report.error('invalid-schema', node.range, message);
  }

  private readKeyword({ key, value }: YamlEntry, schema: YamlMap): void {
    const keyword = key.text;
    const kind = KEYWORDS.get(keyword);
    if (keyword.startsWith('x-')) return;
    if (!kind) {
      const otherwise = 'Fields go under "properties"; keywords of your own start with "x-".';
      const name = { word: keyword, range: key.range, candidates: KEYWORDS.keys(), otherwise };
      reportUnknown(this.report, 'invalid-schema', `JSON Schema has no keyword "${keyword}".`, name);
    } else if (keyword === 'required' && value.kind !== 'list') {
      this.fail(
        value,
        '"required" needs a list of field names. An input of a routine is required unless it has a "default".',
      );
    } else if (!NEEDS[kind][1](value)) {
      this.fail(value, `"${keyword}" needs ${NEEDS[kind][0]}.`);
    } else if (kind === 'schema') {
      this.read(value);
    } else if (keyword === 'type') {
      for (const type of value.kind === 'list' ? value.items : [value]) this.checkType(type);
    } else if (value.kind === 'list') {
      if (kind === 'schemas') for (const item of value.items) this.read(item);
      if (keyword === 'enum' && value.items.length === 0) this.fail(value, '"enum" needs at least one value.');
      if (keyword === 'required') for (const item of value.items) this.checkRequired(item, schema);
    } else if (value.kind === 'map') {
      for (const entry of kind === 'named' ? value.entries.values() : []) {
        if (keyword === 'patternProperties') this.checkPattern(entry.key);
        if (entry.key.text === '__proto__') this.fail(entry.key, '"__proto__" is reserved. Choose another name.');
        this.read(entry.value);
      }
    } else if (keyword === 'pattern') {
      this.checkPattern(value);
    } else if (keyword === 'format') {
      this.checkFormat(value);
    } else if (keyword === '$ref') {
      this.checkRef(value);
    }
  }

  private checkType(node: YamlNode): void {
    if (node.kind !== 'scalar') this.fail(node, '"type" needs the name of a type, or a list of them.');
    else if (isNull(node)) this.fail(node, 'As the name of a type, "null" needs quotes.');
    else if (!JSON_TYPES.some((type) => type === node.text)) {
      const name = { word: node.text, range: node.range, candidates: JSON_TYPES };
      reportUnknown(this.report, 'invalid-schema', `There is no type "${node.text}".`, name);
    }
  }

  private checkRequired(node: YamlNode, schema: YamlMap): void {
    const properties = schema.entries.get('properties')?.value;
    if (node.kind !== 'scalar' || typeof node.value !== 'string') this.fail(node, '"required" needs names as text.');
    else if (properties?.kind === 'map' && !properties.entries.has(node.text)) {
      const required = toJson(schema.entries.get('required')?.value ?? node) as Json[];
      const candidates = [...properties.entries.keys()].filter((name) => !required.includes(name));
      // JSON Schema allows a required field with no schema, so only a near miss is a fault.
      if (nearest(node.text, candidates) === undefined) return;
      const name = { word: node.text, range: node.range, candidates };
      reportUnknown(this.report, 'invalid-schema', `"${node.text}" is not among the "properties".`, name);
    }
  }

  private checkPattern(node: YamlScalar): void {
    try {
      compilePattern(node.text);
    } catch (error) {
      const reason = (error as Error).message.replace('error parsing regexp: ', '');
      this.fail(node, `This pattern cannot be used: ${reason}. Patterns have no lookaround and no back-references.`);
    }
  }

  private checkFormat(node: YamlScalar): void {
    if (node.text !== 'file' && !Object.hasOwn(fullFormats, node.text)) {
      const message = `The format "${node.text}" is not known, so it is not checked.`;
      this.report.warning('invalid-schema', node.range, message + didYouMean(node.text, Object.keys(fullFormats)));
    }
  }

  private checkRef(node: YamlScalar): void {
    const seen = new Set<string>();
    let target: Json | undefined = { $ref: node.text };
    while (isJsonObject(target) && typeof target.$ref === 'string' && !seen.has(target.$ref)) {
      seen.add(target.$ref);
      target = resolveRef(this.root, target.$ref);
    }
    if (!isJsonObject(target))
      this.fail(node, '"$ref" must point at a part of this same schema, as in "#/$defs/name".');
    else if (typeof target.$ref === 'string') this.fail(node, 'This "$ref" leads back to itself.');
  }

  private checkDefault(node: YamlMap): void {
    const fallback = node.entries.get('default')?.value;
    if (!fallback || isNull(fallback)) return;
    const schema = toJson(node) as JsonSchema;
    if (schema.$ref !== undefined || JSON.stringify(schema).includes('"$ref"')) return;
    const checked = checkValue(schema, toJson(fallback), 'default');
    if (checked.ok) return;
    const fix = schema.type === 'string' ? quoteFix(fallback) : undefined;
    this.report.error('invalid-schema', fallback.range, checked.problems[0]?.message ?? '', fix);
  }
}
