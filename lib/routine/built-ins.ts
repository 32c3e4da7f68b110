import { TEAM_AGENT } from '@/lib/team/contract';
import { EMIT_AGENT, WAIT_AGENT } from '@/lib/triggers/built-ins';
import type { BuiltInAgent, BuiltInName, JsonSchema } from './model';

const SCALAR = ['string', 'number', 'boolean'];
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

// The checker knows these by identity, wherever a `set` step passes them on.
export const STDOUT: JsonSchema = { type: 'string', description: 'The standard output.' };
export const STDERR: JsonSchema = { type: 'string', description: 'The standard error.' };
export const RESPONSE_HEADERS: JsonSchema = {
  type: 'object',
  description: 'The headers, by their names in lower case.',
};

/** Reserved, and refused by name. */
export const UNSUPPORTED_BUILT_INS: ReadonlySet<string> = new Set([]);

export const BUILT_IN_AGENTS: Record<BuiltInName, BuiltInAgent> = {
  set: {
    kind: 'built-in',
    name: 'set',
    source: 'built-in',
    description: 'Gives its inputs back as its output, to name and shape values.',
    idempotent: true,
    inputSchema: { type: 'object', description: 'Any names and values.' },
    outputSchema: { type: 'object', description: 'The inputs.' },
  },
  filter: {
    kind: 'built-in',
    name: 'filter',
    source: 'built-in',
    description: 'Keeps the items of a list for which a condition holds.',
    idempotent: true,
    inputSchema: {
      type: 'object',
      required: ['items', 'where'],
      additionalProperties: false,
      properties: {
        items: { type: 'array', description: 'The list to choose from.' },
        where: { type: 'string', description: 'A condition on `item`, such as item.stars > 100.' },
      },
    },
    outputSchema: { type: 'array', description: 'The matching items, in their order.' },
  },
  shell: {
    kind: 'built-in',
    name: 'shell',
    source: 'built-in',
    description: 'Runs a command under bash -eo pipefail. An exit code other than 0 fails the step.',
    idempotent: false,
    inputSchema: {
      type: 'object',
      required: ['command'],
      additionalProperties: false,
      properties: {
        command: { type: 'string', description: 'The script. Values from templates arrive in it as literal text.' },
        cwd: { type: 'string', description: 'The folder to run in, from the project folder.' },
        env: {
          type: 'object',
          additionalProperties: { type: [...SCALAR, 'null'] },
          description: 'Variables to add to the clean environment. Nil leaves one out.',
        },
        stdin: { description: 'The standard input. Anything but text is written as JSON.' },
        parse: { type: 'string', enum: ['json'], description: 'Reads the standard output as JSON, into `json`.' },
      },
    },
    outputSchema: {
      type: 'object',
      required: ['exit_code', 'stdout', 'stderr'],
      properties: {
        exit_code: { type: 'integer', description: 'The exit code.' },
        stdout: STDOUT,
        stderr: STDERR,
        json: { description: 'The standard output as a value, with `parse: json`.' },
        truncated: { type: 'boolean', description: 'True when the text was too long to keep whole.' },
      },
    },
  },
  http: {
    kind: 'built-in',
    name: 'http',
    source: 'built-in',
    description: 'Makes an HTTP request. A status of 400 or above fails the step.',
    idempotent: false,
    inputSchema: {
      type: 'object',
      required: ['url'],
      additionalProperties: false,
      properties: {
        url: { type: 'string', description: 'The address. Values after the origin are percent-encoded.' },
        method: {
          type: 'string',
          enum: [...METHODS, ...METHODS.map((method) => method.toLowerCase())],
          default: 'GET',
          description: 'The method, in upper or lower case.',
        },
        headers: {
          type: 'object',
          additionalProperties: { type: [...SCALAR, 'null'] },
          description: 'The request headers. Nil leaves one out.',
        },
        query: {
          type: 'object',
          additionalProperties: { type: [...SCALAR, 'array', 'null'], items: { type: SCALAR } },
          description: 'Parameters to add to the address. A list repeats its name.',
        },
        body: { description: 'The request body. Anything but text is sent as JSON.' },
      },
    },
    outputSchema: {
      type: 'object',
      required: ['status', 'headers'],
      properties: {
        status: { type: 'integer', description: 'The status code.' },
        headers: RESPONSE_HEADERS,
        body: { description: 'The response body: a value if it is JSON, otherwise text.' },
      },
    },
  },
  wait: WAIT_AGENT,
  emit: EMIT_AGENT,
  approval: {
    kind: 'built-in',
    name: 'approval',
    source: 'built-in',
    description: 'Waits until a person approves. A rejection fails the step.',
    idempotent: true,
    inputSchema: {
      type: 'object',
      required: ['title'],
      additionalProperties: false,
      properties: {
        title: { type: 'string', minLength: 1, description: 'The question, in one line.' },
        details: { description: 'What the person needs in order to decide: text, or any other value.' },
        approvers: {
          type: ['array', 'string'],
          items: { type: 'string', maxLength: 320 },
          maxItems: 200,
          maxLength: 4_000,
          description:
            'The names, e-mail addresses and groups that may approve. Whoever started the run then cannot. Without it, any operator may.',
        },
        quorum: { type: 'integer', minimum: 1, maximum: 100, description: 'How many must approve. Without it, one.' },
        form: { type: 'object', description: 'A JSON Schema of the values to ask for.' },
        expires: {
          type: ['string', 'number'],
          description: 'How long to wait before the step fails, such as 2h or 3d. Without it there is no limit.',
        },
      },
    },
    outputSchema: {
      type: 'object',
      required: ['approved_by', 'approvers', 'comment', 'values'],
      properties: {
        approved_by: { type: 'string', description: 'Who approved. Several have commas between them.' },
        approvers: { type: 'array', items: { type: 'string' }, description: 'The same as a list, in their order.' },
        comment: { type: 'string', description: 'The comment of the last of them, which may be empty.' },
        values: { type: 'object', description: 'What they entered in the form.' },
      },
    },
  },
  team: TEAM_AGENT,
};

export function isReservedName(name: string): boolean {
  return Object.hasOwn(BUILT_IN_AGENTS, name) || UNSUPPORTED_BUILT_INS.has(name);
}
