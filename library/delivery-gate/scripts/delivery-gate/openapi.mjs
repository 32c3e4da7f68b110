import { existsSync } from 'node:fs';
import { isMap, readMap } from './files.mjs';
import { CannotCheck } from './report.mjs';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];
const USUAL_FILES = ['', 'api/', 'docs/'].flatMap((dir) =>
  ['yaml', 'yml', 'json'].map((end) => `${dir}openapi.${end}`),
);

export const keysOfRef = (ref) =>
  ref
    .split('/')
    .slice(1)
    .map((key) => decodeURIComponent(key).replaceAll('~1', '/').replaceAll('~0', '~'));

/** The JSON entry of a request's or a response's `content`. */
export const jsonOf = (holder) => Object.entries(holder?.content ?? {}).find(([type]) => /[/+]json\b/.test(type))?.[1];

/** An OpenAPI 3 document in one file. Without a name, it is looked for in the usual places. */
export function readOpenApi(named) {
  const file = named || (USUAL_FILES.find((usual) => existsSync(usual)) ?? USUAL_FILES[0]);
  const { value: root, at } = readMap(file, 'Name the OpenAPI document in the input "openapi".');
  if (!/^3(\.|$)/.test(String(root.openapi))) {
    throw new CannotCheck(at('openapi'), 'This is not an OpenAPI 3 document.', 'Convert it, or name another.');
  }
  const target = (ref) => keysOfRef(ref).reduce((node, key) => node?.[key], root);

  function checkRefs(node, keys) {
    if (typeof node !== 'object' || node === null) return;
    if (typeof node.$ref === 'string' && (!node.$ref.startsWith('#/') || target(node.$ref) === undefined)) {
      const change = 'Correct it, or bundle the document into one file.';
      throw new CannotCheck(at(...keys, '$ref'), `${node.$ref} is not in this file.`, change);
    }
    for (const [key, child] of Object.entries(node)) if (key !== 'example') checkRefs(child, [...keys, key]);
  }
  checkRefs(root, []);

  function resolve(node, seen = []) {
    if (typeof node?.$ref !== 'string') return node;
    const { $ref, ...beside } = node;
    return seen.includes($ref) ? beside : { ...resolve(target($ref), [...seen, $ref]), ...beside };
  }

  /** A schema with its references followed, its `allOf` merged, and `types` as a list that may hold "null". */
  function flatten(given, above = []) {
    if (!isMap(given) || above.includes(given)) return { types: [], properties: {}, required: [] };
    const { allOf = [], ...own } = resolve(given);
    const parts = [...allOf.map((part) => flatten(part, [...above, given])), own];
    const schema = Object.assign({}, ...parts);
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    const implied = Object.keys(properties).length > 0 ? 'object' : schema.items && 'array';
    const types = [schema.type ?? implied ?? []].flat();
    if (schema.nullable && types.length > 0) types.push('null');
    return {
      ...schema,
      types,
      properties,
      required: parts.flatMap(({ required }) => (Array.isArray(required) ? required : [])),
    };
  }

  const operations = Object.entries(root.paths ?? {}).flatMap(([path, given]) => {
    const item = resolve(given);
    return METHODS.filter((method) => path.startsWith('/') && item?.[method]).map((method) => {
      const own = item[method];
      // An operation's parameter takes the place of its path's.
      const listed = [...(item.parameters ?? []), ...(own.parameters ?? [])].map((parameter) => resolve(parameter));
      const responses = Object.entries(own.responses ?? {}).map(([status, response]) => [status, resolve(response)]);
      return {
        ...own,
        path,
        method: method.toUpperCase(),
        name: `${method.toUpperCase()} ${path}`,
        at: (...keys) => at('paths', path, method, ...keys),
        parameters: [...new Map(listed.map((parameter) => [`${parameter.in} ${parameter.name}`, parameter])).values()],
        requestBody: resolve(own.requestBody),
        successes: responses.filter(([status]) => status.startsWith('2')),
      };
    });
  });
  if (operations.length === 0)
    throw new CannotCheck(at('paths'), 'It has no operation.', 'Describe one under "paths".');

  /** The value that the document offers for a parameter or a body, if any. */
  function exampleOf(holder) {
    const schema = flatten(holder.schema);
    const named = resolve(Object.values(holder.examples ?? {})[0])?.value;
    return (
      holder.example ??
      named ??
      schema.example ??
      schema.examples?.[0] ??
      schema.default ??
      schema.const ??
      schema.enum?.[0]
    );
  }

  return { file, root, at, operations, resolve, flatten, exampleOf };
}
