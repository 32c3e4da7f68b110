import { serve } from '@/server/platform/http/testing/loopback';
import { faultOf, signatureOf } from './request-rules';
import { sendStream } from './stream';
import { TokenMeter } from './token-meter';

const API_KEY = 'test-key';
const REQUEST_BYTES = 32_000_000;
const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const text = (text) => ({ type: 'text', text });
export const thinking = (thinking) => ({ type: 'thinking', thinking });
/** `input` is a value, or JSON text to send exactly as it is. */
export const toolUse = (name, input) => ({ type: 'tool_use', name, input });
export const submit = (input) => toolUse('submit_result', input);
export const decline = (reason) => toolUse('decline_task', { reason });
export const read = (file_path) => toolUse('Read', { file_path });
export const write = (file_path, content) => toolUse('Write', { file_path, content });
export const edit = (file_path, old_string, new_string) => toolUse('Edit', { file_path, old_string, new_string });
export const bash = (command) => toolUse('Bash', { command });

/** A script that picks its reply by the turns in the request, so it serves every conversation, and a resumed one. */
export const byTurn = (replies) => (body) => {
  const reply = replies[body.messages.filter(({ role }) => role === 'assistant').length];
  return typeof reply === 'function' ? reply(body) : reply;
};

/** Every tool result in a request's body, oldest first, as `{ text, isError }`. */
export function resultsOf({ messages }) {
  return messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result')
    .map(({ content, is_error }) => ({ text: textIn(content), isError: is_error === true }));
}

/** The text of a message's content or of a system prompt, be it a string or blocks. */
export function textIn(content) {
  return typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');
}

/**
 * A Messages API on loopback, until the test ends, that refuses what the real one refuses.
 *
 * `script` is a list with one reply for each request, or a function from a request's body to its reply. A reply is
 * text, a block, a list of blocks, `{ status, message?, code?, headers? }`, or
 * `{ content, stopReason?, stopDetails?, usage?, model?, breakOff? }`, where `breakOff` is `drop`, `end`, `hang`
 * or the type of an error event.
 *
 * A reply uses 100 tokens of input and 20 of output, unless `window` is given: then input is counted and cached as the
 * real API does it, and a longer prompt is refused.
 */
export async function startMessagesServer(script, { window } = {}) {
  const meter = window && new TokenMeter();
  const usages = [];
  const bodies = [];
  const rejections = [];
  const replies = [];
  const { url, requests, close } = await serve(async (request, response) => {
    const refuse = (status, message) => {
      rejections.push(message);
      sendError(response, { status, message });
    };
    const { authorization, 'anthropic-version': version } = request.headers;
    if (request.method !== 'POST' || request.url !== '/v1/messages') return refuse(404, 'Not found');
    if (authorization !== `Bearer ${API_KEY}`) return refuse(401, 'invalid API key');
    if (!version) return refuse(400, 'anthropic-version: header is required');
    if (Buffer.byteLength(request.body) > REQUEST_BYTES) return refuse(413, 'Request exceeds the maximum size');
    const body = JSON.parse(request.body);
    const fault = faultOf(body, replies);
    if (fault) return refuse(400, fault);
    if (!body.model.startsWith('claude-')) return refuse(404, `model: ${body.model}`);
    if (!body.stream) return refuse(400, 'This test server only streams');

    const tokens = meter?.count(body);
    if (tokens > window) return refuse(400, `prompt is too long: ${tokens} tokens > ${window} maximum`);

    const number = bodies.push(body);
    const scripted = typeof script === 'function' ? await script(body) : script[number - 1];
    if (scripted === undefined) return refuse(400, `The script has no reply ${number}`);
    if (scripted.status) return sendError(response, scripted);
    const reply = scripted.content === undefined ? { content: scripted } : scripted;
    const content = [reply.content].flat().map((block, index) => complete(block, body, `toolu_${number}_${index}`));
    replies.push({ ...reply, content });
    const usage = { input_tokens: 100, output_tokens: 20, ...meter?.charge(body), ...reply.usage };
    usages.push(usage);
    sendStream(response, { model: body.model, ...reply, content, usage });
  });
  return {
    url,
    provider: { apiKey: API_KEY, baseUrl: url },
    env: { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: url },
    /** The bodies of the requests that were accepted. */
    bodies,
    /** What each reply reported. */
    usages,
    rejections,
    requests,
    close,
  };
}

function complete(block, body, id) {
  if (typeof block === 'string') return text(block);
  if (block.type === 'thinking') return { ...block, signature: signatureOf(body, body.messages, block.thinking) };
  return block.type === 'tool_use' ? { ...block, id } : block;
}

function sendError(response, { status, message = 'Scripted error', code, headers }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  const error = { type: ERROR_TYPES[status] ?? 'api_error', message, details: code && { error_code: code } };
  response.end(JSON.stringify({ type: 'error', error }));
}
