import type { z } from 'zod';
import { isJsonObject, type JsonObject } from '@/lib/json';
import type { Role } from '@/lib/roles';
import { name } from '../routers/inputs';
import { fromZod } from './schemas';

/** One route. `query`, `params` and `body` are the very schemas with which it reads a request. */
export interface Operation {
  /** Such as `GET /api/v1/runs/{id}`. */
  route: string;
  id: string;
  /** Null where no token is needed. */
  role: Role | null;
  summary: string;
  description?: string;
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** A schema for JSON, or else the media type of bytes that are taken as they are. */
  body?: z.ZodType | string;
  takesIdempotencyKey?: true;
  /** By default, 200. */
  statuses?: number[];
  /** A schema for JSON, or else the media types of a file. */
  answer: z.ZodType | string[];
}

/** By status: the name among the document's responses, and the cause. */
export const ERRORS = {
  400: ['BadRequest', 'A bad body, parameter or input, a routine with errors, or a missing secret.'],
  401: ['Unauthorized', 'No token, or a revoked or expired one.'],
  403: ['Forbidden', 'Too low a role, or a foreign Host or Origin.'],
  404: ['NotFound', 'What the request names does not exist.'],
  409: ['Conflict', 'It cannot be done as things stand, or the Idempotency-Key was used with other inputs.'],
  413: ['PayloadTooLarge', 'The body is over the limit: 10 MB, or 1 GB for an upload.'],
  default: ['OtherError', 'The server, its database or its key is at fault.'],
} as const;

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A request that repeats it gets the first answer, and starts nothing.',
  schema: fromZod(name),
};

/** Of the query parameters that mean the same on every route. */
const NOTES: Record<string, string> = {
  cursor: 'The `next_cursor` of the page before.',
  limit: 'The most items on a page.',
  from: 'The first day, such as `2030-01-31`.',
  to: 'The last day.',
  time_zone: 'Of the days, such as `Asia/Kolkata`.',
  text: 'Text to search for.',
  error_type: 'Such as `network.503`.',
};

export const asJson = (schema: JsonObject): JsonObject => ({ 'application/json': { schema } });
const asBytes = (types: string[]): JsonObject => Object.fromEntries(types.map((type) => [type, {}]));

function parametersOf({ route, params, query, takesIdempotencyKey }: Operation): JsonObject[] {
  const inPath = (route.match(/(?<=\{)\w+/g) ?? []).map((key) => {
    const schema = params?.shape[key];
    return { name: key, in: 'path', required: true, schema: schema ? fromZod(schema) : { type: 'string' } };
  });
  const inQuery = Object.entries(query?.shape ?? {}).map(([key, field]) => {
    const { description = NOTES[key], anyOf, ...rest } = fromZod(field);
    // An address cannot say null.
    const [own] = Array.isArray(anyOf) ? anyOf.filter(isJsonObject) : [];
    const required = !field.safeParse(undefined).success;
    return { name: key, in: 'query', required, ...(description && { description }), schema: { ...own, ...rest } };
  });
  return [...inPath, ...inQuery, ...(takesIdempotencyKey ? [IDEMPOTENCY_KEY] : [])];
}

function requestBodyOf(body: z.ZodType | string): JsonObject {
  if (typeof body === 'string') return { required: true, content: asBytes([body]) };
  // An empty body is read as {}.
  return { required: !body.safeParse({}).success, content: asJson(fromZod(body)) };
}

function responsesOf({ route, role, query, body, statuses = [200], answer }: Operation): JsonObject {
  const content = Array.isArray(answer) ? asBytes(answer) : asJson(fromZod(answer));
  const description = (Array.isArray(answer) ? 'A file.' : answer.description) ?? 'It was done.';
  const [isRead, hasName] = [route.startsWith('GET '), route.includes('{')];
  const canFail = {
    400: !isRead || hasName || query,
    401: role,
    403: true,
    404: !isRead || hasName,
    409: !isRead,
    413: body,
    default: true,
  };
  const errors = Object.entries(ERRORS).filter(([status]) => canFail[status as keyof typeof canFail]);
  return Object.fromEntries([
    ...statuses.map((status) => [status, { description, content }]),
    ...errors.map(([status, [named]]) => [status, { $ref: `#/components/responses/${named}` }]),
  ]);
}

/** OpenAPI's Operation Object. */
export function describeOperation(operation: Operation, tag: string): JsonObject {
  const { id, role, summary, description, body } = operation;
  return {
    operationId: id,
    tags: [tag],
    summary,
    ...(description && { description }),
    'x-role': role,
    security: role ? [{ token: [role] }] : [],
    parameters: parametersOf(operation),
    ...(body && { requestBody: requestBodyOf(body) }),
    responses: responsesOf(operation),
  };
}
