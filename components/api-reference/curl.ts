import type { Json } from '@/lib/json';
import type { Shape } from '@/lib/routine/shape';
import type { ApiDocument, Route } from './document';
import { shapesOf } from './shapes';

/** A schema can require itself. */
const MAX_DEPTH = 4;

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** What is required, with a field's name in capitals for its text. */
function exampleOf(shape: Shape, name: string, depth: number): Json {
  const { choices, types, fields, required = [], element, schema } = shape;
  const given = (Array.isArray(schema?.examples) ? schema.examples : choices)?.[0];
  if (given !== undefined) return given;
  const type = types?.[0] ?? (fields ? 'object' : 'string');
  const inner = (part: Shape | undefined, key: string): Json => exampleOf(part ?? {}, key, depth + 1);
  if (type === 'array') return element && depth < MAX_DEPTH ? [inner(element, name)] : [];
  if (type === 'object') {
    return Object.fromEntries(depth < MAX_DEPTH ? required.map((key) => [key, inner(fields?.get(key), key)]) : []);
  }
  if (type === 'integer' || type === 'number') return schema?.minimum ?? 1;
  return type === 'boolean' ? true : name.toUpperCase();
}

/** A command that calls the route, with a token in `$TOKEN`. */
export function curlFor(document: ApiDocument, route: Route, origin: string): string {
  const { method, path, parameters, requestBody } = route;
  const query = parameters.filter((parameter) => parameter.in === 'query' && parameter.required);
  const search = query.map(({ name }) => `${name}=${name.toUpperCase()}`).join('&');
  const address = origin + path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase()) + (search && `?${search}`);
  const lines = [`curl ${method === 'GET' ? '' : `-X ${method} `}${quoted(address)}`];
  if (route['x-role']) lines.push('-H "Authorization: Bearer $TOKEN"');
  const schema = requestBody?.content['application/json']?.schema;
  if (schema) lines.push(`-d ${quoted(JSON.stringify(exampleOf(shapesOf(document, schema)[0] ?? {}, 'value', 0)))}`);
  else if (requestBody) lines.push('--data-binary @FILE');
  return lines.join(' \\\n  ');
}
