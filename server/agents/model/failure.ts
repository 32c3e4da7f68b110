import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { ownValue } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';
import { messageOf } from '@/server/platform/errors';
import { HttpError } from '@/server/platform/http/error';
import { retryAfterSeconds } from '@/server/platform/http/retry-after';
import type { Endpoint } from '@/server/platform/provider';
import { type Concealer, FAILURE_TEXT_LENGTH, previewOf, tailOf } from '../excerpt';
import { httpFailure } from '../http-failure';

/** An error inside a stream has a type but no status. This is the status that it would have had. */
const STATUS_OF_TYPE = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  conflict_error: 409,
  request_too_large: 413,
  rate_limit_error: 429,
  api_error: 500,
  timeout_error: 504,
  overloaded_error: 529,
};

/** No code says so. Anthropic's words come first, then those of compatible endpoints. */
const TOO_LONG = /prompt is too long|exceeds? (the )?(available |maximum )?context|maximum context length/i;
/** Anthropic's codes, then its words where it gives none. */
const ABOUT_FILES =
  /image_dimensions_too_large|media_processing_failed|document_text_limit_exceeded|\.source\.base64|too much media|too many images|PDF pages|could not process (image|PDF)/i;
const PASSING_STATUSES = [408, 409, 429];
const PASSING_CODES = ['ECONNRESET', 'ECONNREFUSED', 'ETIMEDOUT', 'EAI_AGAIN', 'ENETUNREACH', 'EHOSTUNREACH'];

/** Whether the same request may succeed a little later. */
export function isPassing(error: unknown, { type, status, code = '' }: Failure): boolean {
  if (type === 'api.billing') return false;
  const advice = error instanceof APIError ? error.headers?.get('x-should-retry') : undefined;
  if (status === undefined) return PASSING_CODES.includes(code);
  return advice ? advice === 'true' : status >= 500 || PASSING_STATUSES.includes(status);
}

/** A thinking block no longer matches what came before it, as when a secret in there was learnt only later. */
export function isBoundElsewhere({ status, message }: Failure): boolean {
  return status === 400 && /bound to a different conversation/i.test(message);
}

/** The request's images and PDF files are too many or too large together, or one cannot be read. */
export function mayBeDueToFiles({ status, text = '' }: Failure): boolean {
  return status === 413 || (status === 400 && ABOUT_FILES.test(text));
}

/** Turns what the SDK threw into the status or code that the classifier knows from any other HTTP call. */
export function providerFailure(error: unknown, endpoint: Endpoint, hasBegun: boolean, context: Concealer): Failure {
  const { host } = new URL(endpoint.baseUrl);
  const subject = `The model provider at ${host}`;
  const cause = httpCauseOf(error);
  if (cause) return httpFailure(`The request to the model provider at ${host}`, cause);
  if (error instanceof APIConnectionTimeoutError) return { message: `${subject} timed out.`, code: 'ETIMEDOUT' };
  if (error instanceof APIError && !(error instanceof APIConnectionError))
    return answerFailure(error, subject, endpoint, context);

  // The SDK's messages here can quote cut pieces of the reply.
  const message = hasBegun
    ? `${subject} broke off its reply before the end.`
    : `${subject} sent no Messages stream. If this goes on, check ${endpoint.urlSetting}.`;
  return { message, code: 'ECONNRESET' };
}

function answerFailure(error: APIError, subject: string, endpoint: Endpoint, context: Concealer): Failure {
  const status = error.status ?? ownValue(STATUS_OF_TYPE, error.type ?? '') ?? 500;
  const said = String(error.apiMessage ?? messageOf(error).replace(/^\d{3} /, ''));
  const preview = previewOf(said, context, 500);
  const advice = adviceOn(status, endpoint);
  return {
    type: typeOf(error, status, said),
    message: `${subject} answered ${status}: ${preview}${advice && `${/[.!?…]$/.test(preview) ? '' : '.'} ${advice}`}`,
    status,
    text: tailOf(error.error ? JSON.stringify(error.error) : said, FAILURE_TEXT_LENGTH, context),
    retryAfterSeconds: retryAfterSeconds((name) => error.headers?.get(name), Date.now()),
    effect: error.status === 429 || error.status === 503 ? 'none' : undefined,
  };
}

function adviceOn(status: number, { baseUrl, keySetting, urlSetting }: Endpoint): string {
  if (status === 401) return `Check ${keySetting}.`;
  const hasPathTwice = status === 404 && /\/v1(\/messages)?\/?$/.test(baseUrl);
  return hasPathTwice ? `/v1/messages is added to ${urlSetting}. End the address before /v1.` : '';
}

function typeOf({ errorCode }: APIError, status: number, said: string): string | undefined {
  // It comes as a 429, like a rate limit, but lasts until the month ends or a person raises it.
  if (errorCode?.endsWith('spend_limit_reached')) return 'api.billing';
  return status === 413 || (status === 400 && TOO_LONG.test(said)) ? 'api.context_length' : undefined;
}

function httpCauseOf(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  return error instanceof Error ? httpCauseOf(error.cause) : undefined;
}
