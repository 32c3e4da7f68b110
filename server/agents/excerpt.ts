import { abridge } from '@/lib/heal/abridge';
import { jsonIn } from '@/lib/heal/rules/match';
import type { Json } from '@/lib/json';
import { clip } from '@/lib/words';
import type { CallContext } from '@/server/engine/agent';

// Half a secret cannot be masked. So a far wider window is concealed first, and only then cut to size.
const MARGIN = 64 * 1024;

/** How much of what a call printed or was answered a failure carries, for rules to read. */
export const FAILURE_TEXT_LENGTH = 16 * 1024;

export type Concealer = Pick<CallContext, 'conceal'>;

/** How much of the end of a text `tailOf` needs to see. */
export function tailWindow(length: number): number {
  return length + MARGIN;
}

/** The end of `text`, from the start of a line unless the last line alone is too long. */
export function tailOf(text: string, length: number, context: Concealer): string {
  if (text.length <= length) return text;
  const concealed = context.conceal(text.slice(-tailWindow(length)));
  if (concealed.length <= length && text.length < tailWindow(length)) return concealed;
  const tail = concealed.slice(-length);
  return (tail.slice(tail.indexOf('\n') + 1) || tail).toWellFormed();
}

/** The start of `text`. It needs to see as much as `tailOf` does. */
export function headOf(text: string, length: number, context: Concealer): string {
  return context
    .conceal(text.slice(0, tailWindow(length)))
    .slice(0, length)
    .toWellFormed();
}

/** The start of `text` on one line, for a message. */
export function previewOf(text: string, context: Concealer, length = 200): string {
  const line = context
    .conceal(text.slice(0, length + MARGIN))
    .replace(/\s+/g, ' ')
    .trim();
  return clip(line, length);
}

/** What a failure keeps of a text that is JSON, for rules to read by path. */
export function jsonOf(text: string, context: Concealer): Json | undefined {
  const json = jsonIn(text);
  return json && abridge(json, (leaf) => context.conceal(leaf));
}
