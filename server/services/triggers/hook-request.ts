import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { type Json, type JsonObject, tryParseJson } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { UserError } from '@/server/platform/errors';

export interface HookRequest {
  /** By their names in lower case. */
  headers: Record<string, string>;
  body: Buffer;
}

const SIGNATURE = 'x-hub-signature-256';
const ID_HEADERS = ['x-github-delivery', 'x-gitea-delivery', 'idempotency-key', 'x-gitlab-event-uuid', 'webhook-id'];
const KIND_HEADERS = ['x-github-event', 'x-gitlab-event', 'x-event-key'];
const CREDENTIAL = /auth|cookie|token|secret|signature|password|credential|session|jwt|assertion|api-?key|access-key/;

const firstOf = ({ headers }: HookRequest, names: string[]): string | undefined =>
  names.map((name) => headers[name]).find(Boolean);

/** The id that the sender gave, and gives again when it retries. */
export const deliveryIdOf = (request: HookRequest): string | undefined => firstOf(request, ID_HEADERS);

/** What the sender says has happened, such as `push`. */
export const kindOf = (request: HookRequest): string | undefined => firstOf(request, KIND_HEADERS);

export function tokenOf({ headers }: HookRequest): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? headers['x-gitlab-token'];
}

/** In a time that tells nothing of either text. */
function areEqual(a: Buffer | string, b: Buffer | string): boolean {
  const digest = (text: Buffer | string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

/** Whether the sender knows the secret: it has signed the bytes as GitHub does, or sends the secret itself. */
export function proves(request: HookRequest, secret: string | undefined): boolean {
  if (!secret?.trim()) return false;
  const signature = `sha256=${createHmac('sha256', secret).update(request.body).digest('hex')}`;
  // Node reads a header's bytes as Latin-1.
  const token = Buffer.from(tokenOf(request) ?? '', 'latin1');
  return areEqual(request.headers[SIGNATURE]?.toLowerCase() ?? '', signature) || areEqual(token, secret);
}

/** For the record, and never for the sender. */
export function describeProof(request: HookRequest): string {
  if (request.headers[SIGNATURE])
    return 'The signature does not match. The sender has another secret, or a proxy changed the body.';
  if (tokenOf(request)) return "The token is neither the webhook's secret nor an operator's API token.";
  return 'The request has neither X-Hub-Signature-256 nor a token.';
}

export function headersOf({ headers }: HookRequest): JsonObject {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CREDENTIAL.test(name)));
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON, a form, or else text. */
export function bodyOf({ headers, body }: HookRequest): Json {
  const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
  const text = attempt(() => utf8.decode(body));
  if (text === undefined) throw new UserError('invalid', 'The body is not text in UTF-8.');
  if (text.trim() === '') return {};
  // Whatever the type says: `curl -d` sends JSON as a form.
  const isJson = /[/+]json$/.test(type);
  const value = isJson || /^\s*[[{]/.test(text) ? readJson(text) : undefined;
  if (value !== undefined) return value;
  if (isJson) throw new UserError('invalid', 'The body is not JSON, although its content type says so.');
  if (type !== 'application/x-www-form-urlencoded') return text;
  const fields = Object.fromEntries(new URLSearchParams(text.trim()));
  // GitHub's form has the JSON in its one field.
  const payload = Object.keys(fields).length === 1 && fields.payload ? readJson(fields.payload) : undefined;
  return payload ?? fields;
}

function readJson(text: string): Json | undefined {
  const value = tryParseJson(text);
  if (value !== undefined) refuseDepth(value, 'The body');
  return value;
}

export function refuseDepth(value: Json, subject: string, depth = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > LIMITS.depth) {
    throw new UserError('invalid', `${subject} is nested deeper than the limit of ${LIMITS.depth} levels.`);
  }
  for (const part of Object.values(value)) refuseDepth(part, subject, depth + 1);
}

function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
