import type { ContentBlockParam, MessageParam, Tool } from '@anthropic-ai/sdk/resources/messages';
import { type Media, type Opening, READ_RESULT_TOOL, type Reply } from '@/lib/conversation/record';
import { textOfReply } from '@/lib/conversation/view';
import type { Json } from '@/lib/json';
import type { CallContext } from '@/server/engine/agent';
import { blocksOf, sizeOf } from './blocks';
import { resultId } from './long-results';
import type { ModelChoice } from './models';
import type { ToolCall } from './reply';
import type { Entry } from './transcript';
import type { TurnRequest } from './turn';

export interface Answer {
  call: ToolCall;
  text: string;
  isError?: boolean;
  media?: Media[];
}

const LONGEST_RESULT = 30_000;
const FILES_DROPPED = '[What was attached is no longer shown. Repeat the call if you need to see it.]';
const CACHED = { type: 'ephemeral' } as const;

/**
 * What the model is sent, with secrets masked as it enters. A thinking block is bound to all that came before it, so
 * messages are only ever added. Any other change is a new conversation, whose first message tells of the old one.
 */
export class History {
  /** What happened since the last summary, for the transcript of a new conversation. */
  entries: Entry[] = [];
  /** In tokens, guessed from bytes. */
  size = 0;
  /** The part of `size` that every new conversation starts with. */
  openingSize = 0;
  /** Whether a tool's result in this conversation came with an image or a PDF. A new conversation has none. */
  hasFiles = false;
  readonly task: string;
  readonly hasTools: boolean;
  readonly #system: string;
  readonly #tools: Tool[];
  #messages: MessageParam[] = [];

  constructor(
    private readonly opening: Opening,
    public choice: ModelChoice,
    private readonly context: CallContext,
  ) {
    this.#system = this.mask(opening.system);
    this.#tools = context.conceal(opening.tools) as Tool[];
    this.task = this.mask(opening.task);
    this.hasTools = opening.tools.some(({ name }) => name === READ_RESULT_TOOL);
    this.restart('');
  }

  /** Whether the model has yet to say anything in this conversation. */
  get isFresh(): boolean {
    return this.#messages.every(({ role }) => role === 'user');
  }

  /** In characters: at most about an eighth of the window. */
  get resultLength(): number {
    return Math.min(LONGEST_RESULT, this.choice.contextTokens >> 1);
  }

  request(): TurnRequest {
    const { model, maxTokens, supports } = this.choice;
    const request: TurnRequest = {
      model,
      max_tokens: maxTokens,
      system: this.#system,
      tools: this.#tools,
      messages: this.#messages,
    };
    if (supports.caching) {
      // Other calls of the agent share the tools and the system prompt.
      request.system = [{ type: 'text', text: this.#system, cache_control: CACHED }];
      // Writing to the cache costs extra, which a conversation of one turn never earns back.
      if (this.hasTools) request.cache_control = CACHED;
    }
    // Such models put what they say between tool calls in their thinking, which is otherwise sent empty.
    if (supports.thinkingDisplay && this.hasTools) request.thinking = { type: 'adaptive', display: 'summarized' };
    return request;
  }

  /** Every block goes back unchanged, except what the API sends but refuses: blank text, and thinking that led to nothing. */
  addReply(reply: Reply): void {
    const content = reply.content.flatMap((block): ContentBlockParam[] => {
      if (block.type === 'text') return block.text.trim() ? [{ ...block, text: this.mask(block.text) }] : [];
      if (block.type === 'thinking') return [{ ...block, thinking: this.mask(block.thinking) }];
      if (block.type === 'tool_use') return [{ ...block, input: this.context.conceal(block.input as Json) }];
      return [block];
    });
    content.length = content.findLastIndex(({ type }) => !type.endsWith('thinking')) + 1;
    if (content.length > 0) this.#add({ role: 'assistant', content });
    const text = this.mask(textOfReply(reply)).trim();
    if (text) this.entries.push({ kind: 'said', text });
  }

  /** Adds the results of the last reply's calls, then `text`. */
  tell(text: string, answers: Answer[] = []): void {
    const results = answers.map((answer) => this.#resultOf(answer));
    const told = this.mask(text);
    if (told) this.entries.push({ kind: 'told', text: told });
    const closing = told ? [{ type: 'text' as const, text: told }] : [];
    this.#add({ role: 'user', content: results.length > 0 ? [...results, ...closing] : told });
  }

  /** Starts a new conversation with the task and `story`, which tells what has been done. */
  restart(story: string): void {
    const parts = [{ text: this.task }, ...this.opening.attachments];
    const blocks = parts.flatMap((part) => blocksOf(part, this.choice, this.context));
    this.openingSize = sizeOf([this.#system, this.#tools, blocks]);
    if (story) blocks.push({ type: 'text', text: this.mask(story) });
    this.#messages = [];
    this.hasFiles = false;
    this.size = sizeOf([this.#system, this.#tools]);
    this.#add({ role: 'user', content: blocks.length > 1 ? blocks : this.task });
  }

  #resultOf({ call, text, isError = false, media = [] }: Answer): ContentBlockParam {
    const hasFiles = media.length > 0;
    this.hasFiles ||= hasFiles;
    // Some endpoints ignore `is_error`, and Anthropic refuses it beside a file, so there the text says it.
    const isFlagged = isError && !hasFiles;
    const needsLabel = isError && !(isFlagged && this.choice.supports.isError) && !/^error\b/i.test(text);
    const result = this.mask(`${needsLabel ? 'Error: ' : ''}${text.trim() ? text : '(no output)'}`);
    const input = this.mask(call.json);
    const entry = { id: resultId(call), turn: call.turn, tool: call.name, input, isError };
    this.entries.push({ kind: 'call', ...entry, result: hasFiles ? `${result}\n${FILES_DROPPED}` : result });
    const content = hasFiles ? blocksOf({ text: result, media }, this.choice, this.context) : result;
    return { type: 'tool_result', tool_use_id: call.id, content, ...(isFlagged && { is_error: true }) };
  }

  #add(message: MessageParam): void {
    this.#messages.push(message);
    this.size += sizeOf(message);
  }

  /** Also mends a lone surrogate, which any cut may leave and the API refuses. */
  mask(text: string): string {
    return this.context.conceal(text).toWellFormed();
  }
}
