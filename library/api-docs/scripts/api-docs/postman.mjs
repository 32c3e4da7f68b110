import { jsonOf } from '../delivery-gate/openapi.mjs';

const FORMAT = 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json';
const BLANKS = { string: '', integer: 0, number: 0, boolean: false };
const FORMS = { 'application/x-www-form-urlencoded': 'urlencoded', 'multipart/form-data': 'formdata' };
const MAX_SAMPLE_DEPTH = 5;

/** A collection with a folder for each tag. The address and the credentials are variables. */
export function collectionOf(api, description) {
  const { info, servers, security } = api.root;
  const folders = new Map();
  for (const operation of api.operations) {
    const tag = operation.tags?.[0] ?? 'Other';
    folders.set(tag, [
      ...(folders.get(tag) ?? []),
      { name: operation.summary ?? operation.name, request: requestOf(api, operation) },
    ]);
  }
  const [{ url = '', variables } = {}] = servers ?? [];
  const base = url.replace(/\{([^}]+)\}/g, (whole, name) => variables?.[name]?.default ?? whole).replace(/\/$/, '');
  return {
    info: { name: info?.title ?? 'API', description, schema: FORMAT },
    variable: [{ key: 'baseUrl', value: base }],
    auth: authOf(api, security),
    item: [...folders].map(([name, item]) => ({ name, item })),
  };
}

function requestOf(api, { method, path, description, parameters, requestBody, security }) {
  const entries = (place) =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map((parameter) => ({
        key: parameter.name,
        value: String(api.exampleOf(parameter) ?? ''),
        description: parameter.description,
        disabled: !parameter.required,
      }));
  // Postman's path variables are whole segments. Any other is an ordinary variable.
  const segments = path
    .slice(1)
    .split('/')
    .map((part) => (/^\{[^}]+\}$/.test(part) ? `:${part.slice(1, -1)}` : part.replace(/\{[^}]+\}/g, '{$&}')));
  const url = {
    raw: `{{baseUrl}}/${segments.join('/')}`,
    host: ['{{baseUrl}}'],
    path: segments,
    query: entries('query'),
    variable: entries('path'),
  };
  const body = bodyOf(api, requestBody);
  const type =
    body?.mode === 'raw'
      ? [{ key: 'Content-Type', value: Object.keys(requestBody.content).find((name) => name.includes('json')) }]
      : [];
  return { method, description, url, header: [...entries('header'), ...type], body, auth: authOf(api, security) };
}

function bodyOf(api, requestBody) {
  const json = jsonOf(requestBody);
  const sample = (content) => api.exampleOf(content) ?? sampleOf(api, content.schema);
  if (json) return { mode: 'raw', raw: JSON.stringify(sample(json), null, 2), options: { raw: { language: 'json' } } };
  const [type, mode] = Object.entries(FORMS).find(([name]) => requestBody?.content?.[name]) ?? [];
  if (!mode) return undefined;
  const fields = Object.entries(sample(requestBody.content[type]) ?? {});
  return {
    mode,
    [mode]: fields.map(([key, value]) => ({ key, value: typeof value === 'string' ? value : JSON.stringify(value) })),
  };
}

function sampleOf(api, given, above = []) {
  if (above.includes(given) || above.length > MAX_SAMPLE_DEPTH) return undefined;
  const inner = (part) => sampleOf(api, part, [...above, given]);
  const { types, properties, items, oneOf, anyOf } = api.flatten(given);
  const example = api.exampleOf({ schema: given });
  if (example !== undefined) return example;
  if (types.includes('array')) return [inner(items)].filter((element) => element !== undefined);
  if (!types.includes('object')) return (oneOf ?? anyOf) ? inner((oneOf ?? anyOf)[0]) : (BLANKS[types[0]] ?? null);
  const sent = Object.entries(properties).filter(([, field]) => !api.flatten(field).readOnly);
  return Object.fromEntries(sent.map(([name, field]) => [name, inner(field)]));
}

/** Without `security`, a request has that of its collection. */
function authOf(api, security) {
  if (!security) return undefined;
  const scheme = api.resolve(api.root.components?.securitySchemes?.[Object.keys(security[0] ?? {})[0]]);
  const auth = (type, values) => ({
    type,
    [type]: Object.entries(values).map(([key, value]) => ({ key, value, type: 'string' })),
  });
  if (!scheme) return { type: 'noauth' };
  if (scheme.type === 'apiKey' && scheme.in === 'cookie')
    return auth('apikey', { key: 'Cookie', value: `${scheme.name}={{apiKey}}`, in: 'header' });
  if (scheme.type === 'apiKey') return auth('apikey', { key: scheme.name, value: '{{apiKey}}', in: scheme.in });
  if (scheme.scheme?.toLowerCase() === 'basic')
    return auth('basic', { username: '{{username}}', password: '{{password}}' });
  return auth('bearer', { token: '{{token}}' });
}
