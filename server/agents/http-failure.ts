import { STATUS_CODES } from 'node:http';
import type { Failure } from '@/lib/run/failure';
import type { HttpError, HttpErrorReason } from '@/server/platform/http/error';
import { rateLimitSeconds, retryAfterSeconds } from '@/server/platform/http/retry-after';
import { type Concealer, FAILURE_TEXT_LENGTH, jsonOf, previewOf, tailOf } from './excerpt';

const TYPES: Partial<Record<HttpErrorReason, string>> = {
  denied: 'security.network_denied',
  invalid: 'contract.input',
  'too-large': 'resource.exhausted',
};

const EFFECTS = { nothing: 'none', unanswered: 'unknown', answered: undefined } as const;

/** `request` names the request in the message, such as `GET https://example.com`. */
export function httpFailure(request: string, { reason, message, code, sent }: HttpError): Failure {
  return { type: TYPES[reason], message: `${request} failed: ${message}`, code, effect: EFFECTS[sent] };
}

/** The server did nothing. */
export function isTurnedAway(status: number): boolean {
  return status === 429 || status === 503;
}

/** The failure of a request that was answered 400 or above, with `text` as the body. */
export function refusalOf(
  request: string,
  {
    status,
    headers,
    redirects,
    at,
  }: { status: number; headers: Record<string, string>; redirects: number; at: number },
  text: string,
  context: Concealer,
): Failure {
  const preview = previewOf(text, context);
  const limitSeconds = status === 403 || status === 429 ? rateLimitSeconds(headers, text, at) : undefined;
  return {
    message: `${request} was answered ${describeStatus(status)}${preview ? `: ${preview}` : '.'}`,
    status,
    text: tailOf(text, FAILURE_TEXT_LENGTH, context),
    json: text.length > FAILURE_TEXT_LENGTH ? jsonOf(text, context) : undefined,
    retryAfterSeconds: retryAfterSeconds((name) => headers[name], at) ?? limitSeconds,
    // After a redirect, the server that sent it may already have acted.
    effect: isTurnedAway(status) && redirects === 0 ? 'none' : undefined,
  };
}

export function describeStatus(status: number): string {
  return `${status} ${STATUS_CODES[status] ?? ''}`.trim();
}
