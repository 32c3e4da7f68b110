import Anthropic from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/messages';
import type { Reply, TurnRecord } from '@/lib/conversation/record';
import type { LogStream } from '@/lib/run/log';
import type { Usage } from '@/lib/run/usage';
import type { CallContext } from '@/server/engine/agent';
import { fetchFor } from '@/server/platform/http/fetch';
import type { Endpoint } from '@/server/platform/provider';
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
  const stream = clientFor(choice.endpoint).messages.stream(request, { signal: context.signal });
  const toolInputs: Reply['toolInputs'] = {};
  let latest: Message | undefined;
  let openLine: LogStream | undefined;
  let logging: Promise<void> | undefined;

  // `max_tokens` bounds a reply, so the stream need not pause for the log.
  const print = (to: LogStream, text: string) => {
    if (!text || isQuiet) return;
    if (openLine && openLine !== to) print(openLine, '\n');
    openLine = text.endsWith('\n') ? undefined : to;
    logging = context.log(to, text) ?? logging;
    logging?.catch(() => stream.abort());
  };
  stream.on('text', (text) => print('stdout', text)).on('thinking', (text) => print('system', text));
  stream.on('streamEvent', (event, snapshot) => {
    latest = snapshot;
    if (event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return;
    const block = snapshot.content[event.index];
    if (block?.type === 'tool_use') toolInputs[block.id] = (toolInputs[block.id] ?? '') + event.delta.partial_json;
  });

  const ending = await stream.finalMessage().then(
    (message) => ({ message }),
    (error) => {
      context.signal.throwIfAborted();
      const failure = providerFailure(error, choice.endpoint, latest !== undefined, context);
      return { failure, canRetry: isPassing(error, failure) };
    },
  );
  if (openLine) print(openLine, '\n');
  await logging;
  const usage = latest && usageOf(choice, latest.model, latest.usage ?? {});
  if (usage) await context.log('system', `${describeUsage(usage)}\n`);
  if ('failure' in ending) return { turn: ending, usage };

  const { content, stop_reason, stop_details } = ending.message;
  const refusal = stop_details?.explanation ?? stop_details?.category ?? undefined;
  const tokens = usage ? inputOf(usage) + usage.outputTokens : 0;
  return { turn: { reply: { content, stopReason: stop_reason ?? null, refusal, toolInputs, tokens } }, usage };
}

function inputOf({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

function describeUsage(usage: Usage): string {
  const { model, cacheReadTokens, outputTokens, costUsd } = usage;
  const cached = cacheReadTokens > 0 ? ` (${cacheReadTokens} cached)` : '';
  const cost = costUsd === null ? 'price unknown' : `$${costUsd.toFixed(4)}`;
  return `${model}: ${inputOf(usage)} tokens in${cached}, ${outputTokens} out, ${cost}`;
}
