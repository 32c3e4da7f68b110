import { LIMITS } from '@/lib/limits';
import type { Agent, CallContext, CallResult } from '@/server/engine/agent';
import { readText } from '@/server/platform/http/body';
import { sendRequest } from '@/server/platform/http/client';
import { HttpError } from '@/server/platform/http/error';
import { headerOf } from '@/server/platform/http/exchange';
import { httpFailure, refusalOf } from '../http-failure';
import { readJson } from '../read-json';
import { type HttpInputs, methodOf, requestFrom } from './http-request';

type Answer = Awaited<ReturnType<typeof sendRequest>>;

const REPEATABLE_METHODS = new Set(['GET', 'HEAD', 'PUT', 'DELETE']);
const JSON_TYPE = /^[^;]*[/+]json\s*(;|$)/i;

export const httpAgent: Agent = {
  safety: (inputs) => (REPEATABLE_METHODS.has(methodOf(inputs as HttpInputs)) ? 'repeatable' : 'once'),
  async call({ inputs, authoredHost }, context) {
    const request = requestFrom(inputs as HttpInputs);
    const label = `${request.method} ${withoutPassword(request.url, context)}`;
    const startedAt = performance.now();
    const logOutcome = (outcome: string | number) =>
      context.log('system', `${label} → ${outcome} (${Math.round(performance.now() - startedAt)} ms)\n`);

    try {
      const answer = await sendRequest({
        ...request,
        authoredHost,
        allow: context.networkAllow,
        signal: context.signal,
      });
      const text = await readText(answer, LIMITS.outputBytes);
      await logOutcome(answer.status);
      return resultOf(label, answer, text, context);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      await logOutcome(error.code ?? error.reason);
      return { failure: httpFailure(label, error) };
    }
  },
};

/** The URL stays as it was written: normalising it could respell a secret so that masking misses it. */
function withoutPassword(url: string, context: CallContext): string {
  return url.includes('@') ? context.conceal(url).replace(/^(\w+:\/\/)[^/?#]*@/, '$1') : url;
}

function resultOf(label: string, answer: Answer, text: string, context: CallContext): CallResult {
  const { status } = answer;
  const headers = Object.fromEntries(Object.keys(answer.headers).map((name) => [name, headerOf(answer, name) ?? '']));
  const contentType = headers['content-type'];
  const saysJson = JSON_TYPE.test(contentType ?? '');
  const mayBeJson = saysJson ? text.trim() !== '' : contentType === undefined && /^\s*[[{]/.test(text);
  const json = mayBeJson ? readJson(text, `The answer to ${label}`, context) : undefined;
  // Pages show the fields in this order, and the body is what people look for.
  const output = { status, body: json && !json.failure ? json.value : text, headers };
  if (status < 400) return saysJson && json?.failure ? { failure: json.failure, output } : { output };

  context.overhear('body', text);
  return {
    failure: refusalOf(label, { status, headers, redirects: answer.redirects, at: Date.now() }, text, context),
    output,
  };
}
