import { isJsonObject, type Json, textOf } from '@/lib/json';
import type { JsonSchema, ModelAgent } from '@/lib/routine/model';

export const ARGUMENTS_SCHEMA: JsonSchema = {
  type: 'object',
  properties: {
    arguments: { type: ['string', 'number', 'array'], default: '', description: 'What would follow /name.' },
  },
};

const PLACEHOLDER = /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\d+)\b|([A-Za-z_]\w*))/g;

/** The user message of a command. Values are put in once, so a `$1` inside one stays as it is. */
export function expandTask({ text, argumentNames }: NonNullable<ModelAgent['task']>, inputs: Json): string {
  const { arguments: given = '', ...others } = isJsonObject(inputs) ? inputs : { arguments: inputs };
  const words = Array.isArray(given) ? given.map(textOf) : wordsIn(textOf(given));
  const all = Array.isArray(given) ? words.join(' ') : textOf(given);
  let isUsed = false;
  const expanded = text.replace(PLACEHOLDER, (written, backslash: string, indexed, digits, name) => {
    const index = name ? argumentNames.indexOf(name) : Number(indexed ?? digits);
    // "$5" with no sixth argument is more likely a price.
    const value = name === 'ARGUMENTS' ? all : (words[index] ?? (name && index >= 0 ? '' : undefined));
    if (value === undefined) return written;
    if (backslash) return written.slice(1);
    isUsed = true;
    return value;
  });
  const rest = Object.keys(others).length > 0 && JSON.stringify(others, null, 2);
  return [expanded, !isUsed && all && `ARGUMENTS: ${all}`, rest].filter(Boolean).join('\n\n');
}

function wordsIn(text: string): string[] {
  return Array.from(text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);
}
