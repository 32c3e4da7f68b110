import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { imageMeta } from 'image-meta';

const FIELDS = new Set(
  'model max_tokens messages system tools tool_choice stream stop_sequences metadata thinking output_config cache_control'.split(
    ' ',
  ),
);

const ajv = new Ajv2020({ strict: false });

/** Binds a thinking block to its own text and to all that came before it, as the real signature does. */
export function signatureOf({ model, system, tools }, earlierMessages, thinking) {
  return createHash('sha256')
    .update(withoutCacheMarks([model, system, tools, earlierMessages, thinking]))
    .digest('base64');
}

/** As JSON. Moving a cache mark changes neither a signature nor a cached prefix. */
export function withoutCacheMarks(value) {
  return JSON.stringify(value, (key, part) => (key === 'cache_control' ? undefined : part));
}

/** Every block of a request, in the order in which the cache sees them. */
export function promptOf({ tools = [], system, messages }) {
  return [...tools, ...blocksOf({ content: system }), ...messages.flatMap(blocksOf)];
}

/** Why the real API would answer 400, if it would. `replies` are those that this server has sent. */
export function faultOf(body, replies) {
  return faults(body, replies).next().value;
}

function* faults(body, replies) {
  for (const field of Object.keys(body)) if (!FIELDS.has(field)) yield `${field}: Extra inputs are not permitted`;
  if (typeof body.model !== 'string') yield 'model: Field required';
  if (!Number.isInteger(body.max_tokens) || body.max_tokens < 1) yield 'max_tokens: must be a positive integer';
  if (body.max_tokens > 128_000) yield 'max_tokens: above the maximum for this model';
  if (['any', 'tool'].includes(body.tool_choice?.type)) yield 'tool_choice: forced tool use is not supported';
  if (body.thinking && body.thinking.type !== 'adaptive') yield 'thinking.type: not supported by this model';
  if (/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body))) yield 'The request body is not valid JSON: lone surrogate';
  yield* toolFaults(body.tools ?? []);

  if (!body.messages?.length) yield 'messages: at least one message is required';
  if (body.messages[0].role !== 'user') yield 'messages: the first message must use the "user" role';
  const marks = [body, ...promptOf(body)].filter((block) => block.cache_control);
  if (marks.length > 4) yield 'A maximum of 4 blocks with cache_control may be provided';
  yield* imageFaults(
    ofType(
      body.messages.flatMap(blocksOf).flatMap((block) => [block, ...blocksOf(block)]),
      'image',
    ),
  );
  const last = body.messages.at(-1);
  const isResumed = replies.some(
    (reply) => reply.stopReason === 'pause_turn' && isDeepStrictEqual(reply.content, last.content),
  );
  if (last.role !== 'user' && !isResumed) yield 'This model does not support assistant message prefill';
  for (const index of body.messages.keys()) {
    for (const fault of messageFaults(body, index, replies)) yield `messages.${index}: ${fault}`;
  }
}

function* toolFaults(tools) {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) yield 'tools: Tool names must be unique';
  for (const { name, input_schema: schema } of tools) {
    if (!/^[a-zA-Z0-9_-]{1,64}$/.test(name)) yield 'tools.name: String should match the pattern';
    if (schema?.type !== 'object') yield "tools.input_schema.type: Input should be 'object'";
    if (schema.anyOf || schema.oneOf || schema.allOf) yield 'tools.input_schema: no alternatives at the top level';
    if (!ajv.validateSchema(schema)) yield 'tools.input_schema: It must match JSON Schema draft 2020-12';
    if (Object.keys(schema.properties ?? {}).some((key) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(key))) {
      yield 'tools.input_schema.properties: Property keys should match pattern';
    }
    for (const [, pointer] of JSON.stringify(schema).matchAll(/"\$ref":"#([^"]*)"/g)) {
      const keys = pointer.split('/').slice(1);
      if (!keys.reduce((node, key) => node?.[key], schema)) yield `tools.input_schema: #${pointer} does not resolve`;
    }
  }
}

function* imageFaults(images) {
  if (images.length > 100) yield `Too much media: ${images.length} images > 100`;
  const side = images.length > 20 ? 2_000 : 8_000;
  for (const { source } of images) {
    try {
      const { type, width, height } = imageMeta(Buffer.from(source.data, 'base64'));
      if (source.media_type !== `image/${type.replace('jpg', 'jpeg')}`) yield 'image.source.base64: another media type';
      if (Math.max(width, height) > side) yield `image.source.base64.data: dimensions exceed ${side} pixels`;
    } catch {
      yield 'Could not process image';
    }
  }
}

function* messageFaults(body, index, replies) {
  const { messages } = body;
  const blocks = blocksOf(messages[index]);
  if (!['user', 'assistant'].includes(messages[index].role)) yield 'unexpected role';
  if (blocks.length === 0) yield 'content must not be empty';
  if (blocks.some(({ type, text }) => type === 'text' && !text.trim())) yield 'text must not be blank';
  if (blocks.at(-1).type === 'thinking') yield 'The final block in an assistant message cannot be `thinking`';

  const calls = ofType(blocks, 'tool_use');
  if (calls.some(({ input }) => typeof input !== 'object' || Array.isArray(input))) yield 'input must be an object';
  const answers = blocksOf(messages[index + 1]).slice(0, calls.length);
  for (const { id } of calls) {
    if (!answers.some((block) => block.tool_use_id === id)) yield `${id} has no tool_result immediately after`;
  }
  const results = ofType(blocks, 'tool_result');
  if (new Set(results.map((result) => result.tool_use_id)).size < results.length) yield 'a call has several results';
  for (const { tool_use_id, is_error, content } of results) {
    if (is_error && !content?.length) yield 'content cannot be empty if is_error is true';
    if (is_error && blocksOf({ content }).some(({ type }) => type !== 'text')) {
      yield 'all content must be type `text` if `is_error` is true';
    }
    if (!blocksOf(messages[index - 1]).some(({ id }) => id === tool_use_id)) yield `unexpected ${tool_use_id}`;
  }

  for (const { thinking, signature } of ofType(blocks, 'thinking')) {
    const expected = signatureOf(body, messages.slice(0, index), thinking);
    if (signature !== expected) yield 'a thinking block is modified or bound to a different conversation';
  }
  const original = calls[0] && replies.find(({ content }) => content.some(({ id }) => id === calls[0].id));
  const thoughts = (content) => content.filter(({ type }) => type.endsWith('thinking'));
  if (original && !isDeepStrictEqual(thoughts(original.content), thoughts(blocks))) {
    yield 'thinking blocks must be passed back unchanged';
  }
}

function blocksOf(message) {
  const content = message?.content ?? [];
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function ofType(blocks, type) {
  return blocks.filter((block) => block.type === type);
}
