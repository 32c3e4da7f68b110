import type { ContentBlock, Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import type { Reply } from '@/lib/conversation/record';
import { isJsonObject } from '@/lib/json';

/**
 * A reply, put together from the events of its stream. The SDK's own helper throws on a tool call that is not JSON,
 * which would lose the turn's cost and leave the model no way to mend the call.
 */
export class Draft {
  /** Without its content. Set once the reply has begun. */
  message: Message | undefined;
  #isWhole = false;
  readonly #blocks = new Map<number, { block: ContentBlock; json: string }>();

  add(event: RawMessageStreamEvent): void {
    if (event.type === 'message_start') this.message = event.message;
    if (event.type === 'message_stop') this.#isWhole = true;
    if (event.type === 'content_block_start') this.#blocks.set(event.index, { block: event.content_block, json: '' });
    if (event.type === 'message_delta' && this.message) {
      // The counts are totals so far, and one that does not apply is null or left out.
      const counts = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      const usage = { ...this.message.usage, ...Object.fromEntries(counts) };
      this.message = { ...this.message, ...event.delta, usage };
    }
    const part = event.type === 'content_block_delta' && this.#blocks.get(event.index);
    if (!part) return;
    const [{ delta }, { block }] = [event, part];
    if (delta.type === 'input_json_delta') part.json += delta.partial_json;
    if (delta.type === 'text_delta' && block.type === 'text') block.text += delta.text;
    if (delta.type === 'thinking_delta' && block.type === 'thinking') block.thinking += delta.thinking;
    if (delta.type === 'signature_delta' && block.type === 'thinking') block.signature = delta.signature;
  }

  /** Throws if the stream ended before the reply did. */
  finish(): Omit<Reply, 'tokens'> {
    if (!this.message || !this.#isWhole) throw new Error('The stream ended early.');
    const toolInputs: string[] = [];
    const content = [...this.#blocks.values()].map(({ block, json }) => {
      if (block.type !== 'tool_use') return block;
      const text = json || JSON.stringify(block.input ?? {});
      toolInputs.push(text);
      return { ...block, input: objectIn(text) };
    });
    const { stop_reason, stop_details } = this.message;
    const refusal = stop_details?.explanation ?? stop_details?.category ?? undefined;
    return { content, stopReason: stop_reason ?? null, refusal, toolInputs };
  }
}

/** A call goes back to the API, which takes only an object as its input. */
function objectIn(json: string): unknown {
  try {
    const value = JSON.parse(json);
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}
