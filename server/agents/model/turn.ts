import Anthropic from '@anthropic-ai/sdk';
import type { MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/messages';
import type { TurnRecord } from '@/lib/conversation/record';
import type { LogStream } from '@/lib/run/log';
import type { Usage } from '@/lib/run/usage';
import { formatCost } from '@/lib/words';
import type { CallContext } from '@/server/engine/agent';
import { fetchFor } from '@/server/platform/http/fetch';
import type { Endpoint } from '@/server/platform/provider';
import { Draft } from './draft';
import { isPassing, providerFailure } from './failure';
import { type ModelChoice, usageOf } from './models';

// The SDK is slow to load, so this module is only ever reached by a dynamic import.

export type TurnRequest = Pick<
  MessageCreateParamsBase,
  'model' | 'max_tokens' | 'system' | 'tools' | 'messages' | 'cache_control' | 'thinking'
>;

const ANTHROPIC_URL = 'https://api.anthropic.com';
const PROTOCOL_HEADERS = new Set(['accept', 'content-type', 'user-agent', 'anthropic-version']);

export function clientFor({ apiKey, authToken, baseUrl: address }: Endpoint): Anthropic {
  const baseUrl = new URL(address);
  const key = apiKey ?? authToken ?? '';
  // The SDK sends a key as a bearer token, but many gateways read only `x-api-key`.
  const gatewayKey = apiKey && baseUrl.origin !== ANTHROPIC_URL ? { 'x-api-key': apiKey } : undefined;
  const send = fetchFor(baseUrl.hostname);
  return new Anthropic({
    baseURL: baseUrl.href,
    apiKey: key,
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
    // No option stops the SDK from adding this process's ANTHROPIC_CUSTOM_HEADERS, which are for another provider.
    fetch: (url, init) => {
      const protocol = [...new Headers(init?.headers)].filter(([name]) => PROTOCOL_HEADERS.has(name));
      const headers = { ...Object.fromEntries(protocol), authorization: `Bearer ${key}`, ...gatewayKey };
      return send(url, { ...init, headers });
    },
  });
}

/** Streams one reply, with its words going to the log. A reply that breaks off still has the usage reported so far. */
export async function takeTurn(
  choice: ModelChoice,
  request: TurnRequest,
  context: CallContext,
  { isQuiet = false } = {},
): Promise<{ turn: TurnRecord; usage?: Usage }> {
  const draft = new Draft();
  let openLine: LogStream | undefined;
  const print = async (to: LogStream, text: string) => {
    if (!text || isQuiet) return;
    if (openLine && openLine !== to) await print(openLine, '\n');
    openLine = text.endsWith('\n') ? undefined : to;
    await context.log(to, text);
  };
  const receive = async () => {
    const { messages } = clientFor(choice.endpoint);
    for await (const event of await messages.create({ ...request, stream: true }, { signal: context.signal })) {
      draft.add(event);
      if (event.type !== 'content_block_delta') continue;
      if (event.delta.type === 'text_delta') await print('stdout', event.delta.text);
      if (event.delta.type === 'thinking_delta') await print('system', event.delta.thinking);
    }
    return draft.finish();
  };

  const ending = await receive().catch((error) => {
    context.signal.throwIfAborted();
    const failure = providerFailure(error, choice.endpoint, draft.message !== undefined, context);
    return { failure, canRetry: isPassing(error, failure) };
  });
  if (openLine) await print(openLine, '\n');
  const usage = draft.message && usageOf(choice, draft.message.model, draft.message.usage ?? {});
  if (usage) await context.log('system', `${describeUsage(usage)}\n`);
  if ('failure' in ending) return { turn: ending, usage };
  return { turn: { reply: { ...ending, tokens: usage ? inputOf(usage) + usage.outputTokens : 0 } }, usage };
}

function inputOf({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

function describeUsage(usage: Usage): string {
  const { model, cacheReadTokens, outputTokens, costUsd } = usage;
  const cached = cacheReadTokens > 0 ? ` (${cacheReadTokens} cached)` : '';
  return `${model}: ${inputOf(usage)} tokens in${cached}, ${outputTokens} out, ${formatCost(costUsd)}`;
}
