import { type Json, parseJson } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';
import { messageOf } from '@/server/platform/errors';
import { type Concealer, FAILURE_TEXT_LENGTH, previewOf, tailOf } from './excerpt';

type JsonRead = { value: Json; failure?: undefined } | { failure: Failure };

/** Reads another program's JSON. `subject` names the text in the message, such as "The command's stdout". */
export function readJson(text: string, subject: string, context: Concealer): JsonRead {
  try {
    return { value: parseJson(text.replace(/^\uFEFF/, '')) };
  } catch (error) {
    // The parser's own message quotes a cut piece of the text, which may be half a secret.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` (at character ${Number(position) + 1})` : '';
    const found = text.trim() ? `It starts with: ${previewOf(text, context)}` : 'It is empty.';
    const message = `${subject} is not JSON${where}. ${found}`;
    return { failure: { type: 'parse.json', message, text: tailOf(text, FAILURE_TEXT_LENGTH, context) } };
  }
}
