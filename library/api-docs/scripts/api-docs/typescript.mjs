import { isMap } from '../delivery-gate/files.mjs';
import { jsonOf, keysOfRef } from '../delivery-gate/openapi.mjs';

const SCALARS = { string: 'string', integer: 'number', number: 'number', boolean: 'boolean', null: 'null' };

const keyOf = (name) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name));
const grouped = (type) => (/ [|&] /.test(type) ? `(${type})` : type);
const union = (types) => [...new Set(types)].join(' | ');

function commentOf(text, indent = '') {
  return text ? `${indent}/** ${String(text).trim().replace(/\s+/g, ' ').replaceAll('*/', '*\\/')} */\n` : '';
}

/** A type for each schema, and for each operation's parameters, request and response. */
export function typesOf(api) {
  const taken = new Set();
  function newName(text) {
    const words = String(text).match(/[\p{L}\p{Nd}]+/gu) ?? ['Type'];
    const stem = words
      .map((word) => word.replace(/^./u, (first) => first.toUpperCase()))
      .join('')
      .replace(/^(?=\p{Nd})/u, '_');
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}${count}`;
    taken.add(name);
    return name;
  }
  const schemas = Object.entries(api.root.components?.schemas ?? {});
  const names = new Map(schemas.map(([key]) => [key, newName(key)]));

  function typeOf(schema, indent = '', refs = []) {
    if (!isMap(schema)) return schema === false ? 'never' : 'unknown';
    if (typeof schema.$ref === 'string') {
      const [, section, key, deeper] = keysOfRef(schema.$ref);
      if (section === 'schemas' && deeper === undefined) return names.get(key);
      return refs.includes(schema.$ref) ? 'unknown' : typeOf(api.resolve(schema), indent, [...refs, schema.$ref]);
    }
    const inner = (part) => typeOf(part, indent, refs);
    const alternatives = schema.oneOf ?? schema.anyOf;
    const parts = [
      ...(schema.allOf ?? []).map(inner),
      alternatives && union(alternatives.map(inner)),
      ownType(schema, indent, refs),
    ].filter(Boolean);
    const type = parts.length > 1 ? parts.map(grouped).join(' & ') : (parts[0] ?? 'unknown');
    return schema.nullable ? `${type} | null` : type;
  }

  function ownType(schema, indent, refs) {
    const values = schema.const === undefined ? schema.enum : [schema.const];
    if (values) return union(values.map((value) => JSON.stringify(value)));
    const implied = schema.properties || schema.additionalProperties ? 'object' : schema.items && 'array';
    return union(
      [schema.type ?? implied ?? []].flat().map((type) => {
        if (type === 'array') return `${grouped(typeOf(schema.items, indent, refs))}[]`;
        return type === 'object' ? objectType(schema, indent, refs) : (SCALARS[type] ?? 'unknown');
      }),
    );
  }

  function objectType({ properties = {}, required, additionalProperties: others }, indent, refs) {
    const inside = `${indent}  `;
    const fields = Object.entries(properties).map(([name, field]) => {
      const mark = [required].flat().includes(name) ? '' : '?';
      return `${commentOf(field?.description, inside)}${inside}${keyOf(name)}${mark}: ${typeOf(field, inside, refs)};\n`;
    });
    // An index signature must cover the named fields too.
    if (fields.length === 0) fields.push(`${inside}[key: string]: ${typeOf(others, inside, refs)};\n`);
    else if (others) fields.push(`${inside}[key: string]: unknown;\n`);
    return `{\n${fields.join('')}${indent}}`;
  }

  const declare = (name, schema, comment) => `${commentOf(comment)}export type ${name} = ${typeOf(schema)};\n`;
  const ofOperations = api.operations.flatMap(
    ({ operationId, method, path, name, summary, parameters, requestBody, successes }) => {
      const bodies = successes.map(([, response]) => jsonOf(response)?.schema).filter(Boolean);
      const parts = {
        Parameters: parameters.length > 0 && {
          properties: Object.fromEntries(
            parameters.map((one) => [one.name, { description: one.description, ...one.schema }]),
          ),
          required: parameters.filter(({ required }) => required).map((one) => one.name),
        },
        Request: jsonOf(requestBody)?.schema,
        Response: bodies.length > 0 && { anyOf: bodies },
      };
      return Object.entries(parts)
        .filter(([, schema]) => schema)
        .map(([part, schema]) =>
          declare(
            newName(`${operationId ?? `${method.toLowerCase()} ${path}`} ${part}`),
            schema,
            summary ? `${name}: ${summary}` : name,
          ),
        );
    },
  );
  return [
    ...schemas.map(([key, schema]) => declare(names.get(key), schema, schema?.description)),
    ...ofOperations,
  ].join('\n');
}
