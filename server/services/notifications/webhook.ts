import { slackPayload } from '@/lib/notifications/formats';
import type { Message } from '@/lib/notifications/message';
import { readText } from '@/server/platform/http/body';
import { sendRequest } from '@/server/platform/http/client';
import { HttpError } from '@/server/platform/http/error';
import { headerOf } from '@/server/platform/http/exchange';
import { retryAfterSeconds } from '@/server/platform/http/retry-after';
import type { Refusal } from './refusal';

const MAX_ANSWER_BYTES = 4_096;
/** Such as Slack's `channel_is_archived`. Any other body may echo the URL. */
const ERROR_CODE = /^[a-z_]{1,60}$/;

export async function postToWebhook(url: string, message: Message, signal: AbortSignal): Promise<Refusal | undefined> {
  const { host, hostname } = new URL(url);
  try {
    const response = await sendRequest({
      url,
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(slackPayload(message)),
      authoredHost: hostname,
      allow: [],
      mayFollow: () => false,
      signal,
    });
    const { status, unfollowed } = response;
    if (unfollowed) return { reason: `${host} answered ${status}, a redirect. Check the URL.`, isPermanent: true };
    const body = (await readText(response, MAX_ANSWER_BYTES).catch(() => '')).trim();
    if (status < 300) return undefined;
    const seconds = retryAfterSeconds((name) => headerOf(response, name), Date.now());
    return {
      reason: `${host} answered ${status}${ERROR_CODE.test(body) && !url.includes(body) ? ` (${body})` : ''}.`,
      isPermanent: status < 500 && status !== 408 && status !== 429,
      retryAfterMs: seconds && seconds * 1000,
    };
  } catch (error) {
    if (!(error instanceof HttpError)) return { reason: `${host} did not answer in time.` };
    return { reason: `Cannot post to ${host}: ${error.message}`, isPermanent: error.reason !== 'network' };
  }
}
