import { type Opening, READ_RESULT_TOOL } from '@/lib/conversation/record';
import type { JsonObject } from '@/lib/json';
import type { ToolCall } from './reply';
import type { ToolResult } from './tools/tool';

export const READ_RESULT: Opening['tools'][number] = {
  name: READ_RESULT_TOOL,
  description: 'Read on in the result of an earlier tool call that was cut or cleared. Nothing is run again.',
  input_schema: {
    type: 'object',
    required: ['id'],
    properties: {
      id: { type: 'string', description: 'As the notice in the result gives it, such as "3.1".' },
      offset: { type: 'integer', description: 'The character to start at, from 0.' },
    },
  },
};

export function resultId({ turn, position }: ToolCall): string {
  return `${turn}.${position}`;
}

/** Keeps every result whole, so that the history need hold only a part. */
export class LongResults {
  readonly #texts = new Map<string, string>();

  /** What enters the history: the start, and the end, where a command says what went wrong. */
  add(call: ToolCall, text: string, length: number): string {
    const id = resultId(call);
    this.#texts.set(id, text);
    if (text.length <= length) return text;
    const half = length >> 1;
    const notice = `[${text.length - 2 * half} of ${text.length} characters are left out here. ${howToRead(id, half)}]`;
    return `${text.slice(0, half)}\n\n${notice}\n\n${text.slice(-half)}`;
  }

  read({ id, offset = 0 }: JsonObject, length: number): ToolResult {
    const text = this.#texts.get(String(id));
    if (text === undefined) return { isError: true, text: `There is no result with the id ${JSON.stringify(id)}.` };
    if (typeof offset !== 'number' || !Number.isInteger(offset) || offset < 0 || offset > text.length) {
      return { isError: true, text: `The offset must be a whole number from 0 to ${text.length}.` };
    }
    const end = offset + length;
    const more = end < text.length ? `\n\n[${text.length - end} characters follow. ${howToRead(String(id), end)}]` : '';
    return { text: text.slice(offset, end) + more };
  }
}

export function howToRead(id: string, offset: number): string {
  return `To read them, call ${READ_RESULT_TOOL} with ${JSON.stringify({ id, offset })}.`;
}
