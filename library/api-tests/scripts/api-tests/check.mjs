import { isMap } from '../delivery-gate/files.mjs';
import { jsonOf, readOpenApi } from '../delivery-gate/openapi.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';

const { checkValue } = await import(process.env.ROUTINELY_TOOLS);

/** Without `answers`, it gives the cases to call. With them, it judges each case by its answer. */
export default function check({ openapi, answers, failure }, report) {
  const api = readOpenApi(openapi);
  // Other methods would change the server's data.
  const cases = api.operations
    .filter(({ method }) => method === 'GET')
    .flatMap((operation) => caseOf(api, operation, report));
  if (cases.length === 0) {
    throw new CannotCheck(
      api.at('paths'),
      'No GET operation can be tested.',
      'Give each required parameter an "example".',
    );
  }
  report.checked = cases.length;
  if (!answers) return { cases: cases.map(({ path, query }) => ({ path, query })) };

  const components = { schemas: asJsonSchema(api.root.components?.schemas ?? {}) };
  for (const [index, { operation }] of cases.entries()) {
    const { name, at, successes } = operation;
    const answer = answers[index];
    if (!answer) {
      const reason =
        answers.indexOf(null) === index && failure ? failure.split('\n')[0] : `See the step call[${index}].`;
      report.error(
        'failed',
        at(),
        `${name} failed. ${reason}`,
        'Mend the server, or the examples that it was called with.',
      );
      continue;
    }
    const documented = (wanted) => successes.find(([status]) => status.toUpperCase() === wanted);
    const [status, response] = documented(String(answer.status)) ?? documented(`${String(answer.status)[0]}XX`) ?? [];
    if (!status)
      report.error(
        'status',
        at('responses'),
        `${name} answered ${answer.status}.`,
        'Mend the server, or document that status.',
      );
    const schema = jsonOf(response)?.schema;
    if (!schema) continue;
    for (const { message } of checkValue({ allOf: [asJsonSchema(schema)], components }, answer.body, 'body').problems ??
      []) {
      report.error('schema', at('responses', status), `${name}: ${message}`, 'Mend the server, or this schema.');
    }
  }
}

function caseOf(api, operation, report) {
  const required = operation.parameters.filter((parameter) => parameter.required);
  const lacking = required.find(
    (parameter) => !['path', 'query'].includes(parameter.in) || api.exampleOf(parameter) === undefined,
  );
  if (lacking) {
    const message = `${operation.name} is not tested, for want of a value for "${lacking.name}".`;
    report.warning('untested', operation.at(), message, 'Give it an "example". Headers and cookies are not sent.');
    return [];
  }
  const values = (place) =>
    Object.fromEntries(required.filter((one) => one.in === place).map((one) => [one.name, api.exampleOf(one)]));
  const path = operation.path.replace(/\{([^}]+)\}/g, (_, name) => encodeURIComponent(values('path')[name]));
  return [{ operation, path, query: values('query') }];
}

/** Rewrites what OpenAPI 3.0 spells in its own way. */
function asJsonSchema(node) {
  if (Array.isArray(node)) return node.map(asJsonSchema);
  if (!isMap(node)) return node;
  const schema = Object.fromEntries(Object.entries(node).map(([key, part]) => [key, asJsonSchema(part)]));
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ]) {
    if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  // A default would be filled in, and hide that the server left the field out.
  if (!isMap(schema.default)) delete schema.default;
  if (Array.isArray(schema.required))
    schema.required = schema.required.filter((name) => !schema.properties?.[name]?.writeOnly);
  if (typeof schema.nullable !== 'boolean') return schema;
  const { nullable, ...rest } = schema;
  return nullable ? { if: { type: 'null' }, else: rest } : rest;
}
