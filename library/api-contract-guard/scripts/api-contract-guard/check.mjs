import { readMap } from '../delivery-gate/files.mjs';
import { jsonOf, readOpenApi } from '../delivery-gate/openapi.mjs';

const { checkValue } = await import(process.env.ROUTINELY_TOOLS);

const FIELDS = {
  type: 'object',
  additionalProperties: { type: 'string', pattern: '^(string|integer|number|boolean|array|object|any)\\??$' },
};
const USE = {
  type: 'object',
  additionalProperties: false,
  properties: { parameters: { type: 'array', items: { type: 'string' } }, request: FIELDS, response: FIELDS },
};

const withoutNames = (operation) => operation.replace(/\{[^}]*\}/g, '{}');
const isWithin = (type, types) => types.includes(type) || (type === 'integer' && types.includes('number'));

export default function check({ openapi, contract: file }, report) {
  const api = readOpenApi(openapi);
  const contract = readMap(file, 'List there what your client uses. routines/api-contract-guard.yaml has an example.');
  for (const [name, given] of Object.entries(contract.value)) {
    report.checked++;
    const use = given ?? {};
    const at = (...keys) => contract.at(name, ...keys);
    const { ok, problems } = checkValue(USE, use);
    const operation = api.operations.find((one) => withoutNames(one.name) === withoutNames(name));
    if (!ok) report.error('contract', at(), problems[0].message, 'Correct the contract.');
    else if (!operation)
      report.error('missing-operation', at(), `${api.file} has no ${name}.`, 'Put it back, or stop using it.');
    else {
      const { file: there, line } = operation.at();
      const change = `Change ${there}:${line}, or the client and this contract.`;
      const flag = (rule, keys, message) => report.error(rule, at(...keys), `${name}: ${message}`, change);
      if (operation.deprecated) report.warning('deprecated', at(), `${name} is deprecated.`, 'Move the client off it.');
      report.checked += Object.keys({ ...use.request, ...use.response }).length;
      checkParameters(operation, use.parameters ?? [], flag);
      checkRequest(api, operation, use.request, flag);
      checkResponse(api, operation, use.response ?? {}, flag);
    }
  }
}

function checkParameters({ parameters }, sent, flag) {
  for (const name of sent.filter((one) => !parameters.some((parameter) => parameter.name === one))) {
    flag('missing-parameter', ['parameters'], `there is no parameter "${name}".`);
  }
  for (const { name, required, in: place } of parameters) {
    if (required && place !== 'path' && !sent.includes(name))
      flag('now-required', ['parameters'], `the parameter "${name}" is required.`);
  }
}

function checkRequest(api, { requestBody }, sent, flag) {
  const body = (jsonOf(requestBody) ?? Object.values(requestBody?.content ?? {})[0])?.schema;
  if (!sent) return requestBody?.required && flag('now-required', [], 'a request body is required.');
  const holders = new Set();
  for (const [path, declared] of Object.entries(sent)) {
    const type = declared.replace('?', '');
    const keys = keysOf(path);
    for (const index of keys.keys()) holders.add(keys.slice(0, index).join('.'));
    const fields = fieldsAt(api, body, keys).filter(Boolean);
    if (fields.length === 0) flag('missing-field', ['request', path], `the request has no "${path}".`);
    else if (type !== 'any' && !fields.some(({ types }) => types.length === 0 || isWithin(type, types))) {
      flag('type', ['request', path], `the request's "${path}" is ${fields[0].types.join(' or ')}, not ${type}.`);
    }
  }
  const paths = Object.keys(sent).map((path) => `${keysOf(path).join('.')}.`);
  for (const holder of holders.add('')) {
    // Of several alternatives, the client needs to satisfy one.
    const lacks = fieldsAt(api, body, keysOf(holder))
      .filter(Boolean)
      .map(({ required, properties }) =>
        required
          .filter((key) => !api.flatten(properties[key]).readOnly)
          .map((key) => (holder ? `${holder}.${key}` : key))
          .filter((path) => !paths.some((one) => one.startsWith(`${path}.`))),
      );
    for (const path of lacks.sort((a, b) => a.length - b.length)[0] ?? [])
      flag('now-required', ['request'], `the request requires "${path}".`);
  }
}

function checkResponse(api, { successes }, read, flag) {
  const bodies = successes.map(([, response]) => jsonOf(response)?.schema).filter(Boolean);
  for (const [path, declared] of Object.entries(read)) {
    const type = declared.replace('?', '');
    const fields = bodies.flatMap((body) => fieldsAt(api, body, keysOf(path)));
    const types = fields.flatMap((field) => field?.types ?? []);
    const other = types.find((one) => one !== 'null' && type !== 'any' && !isWithin(one, [type]));
    const keys = ['response', path];
    if (!fields.some(Boolean)) flag('missing-field', keys, `the response has no "${path}".`);
    else if (other) flag('type', keys, `the response's "${path}" is ${other}, not ${type}.`);
    else if (type === declared && (types.includes('null') || fields.some((field) => !field || field.isOptional))) {
      flag('optional', keys, `the response's "${path}" may be absent or null.`);
    }
  }
}

const keysOf = (path) => path.match(/\[\]|[^.[\]]+/g) ?? [];

/** The schema at a path, once for each alternative on the way. One that lacks the field gives undefined. */
function fieldsAt(api, given, keys, isOptional = false, above = []) {
  if (given === undefined) return [undefined];
  const { oneOf, anyOf, ...schema } = api.flatten(given);
  const alternatives = (oneOf ?? anyOf ?? []).filter((one) => !above.includes(one));
  if (alternatives.length > 0) {
    const { types, ...shared } = schema;
    const isNullable = isOptional || Boolean(schema.nullable);
    return alternatives.flatMap((one) => fieldsAt(api, { allOf: [shared, one] }, keys, isNullable, [...above, one]));
  }
  if (keys.length === 0) return [{ ...schema, isOptional }];
  const [key, ...rest] = keys;
  const mayLack = isOptional || schema.types.includes('null') || (key !== '[]' && !schema.required.includes(key));
  const own = Object.hasOwn(schema.properties, key) ? schema.properties[key] : undefined;
  return fieldsAt(api, key === '[]' ? schema.items : own, rest, mayLack);
}
