import { type Json, tryParseJson } from '@/lib/json';

const FENCED = /^```\w*\n([\s\S]*)```$/;

/** The JSON values in a model's text: all of it, or else each outermost object or list among the prose. */
export function findJson(text: string): Json[] {
  const whole = parseOrNothing(FENCED.exec(text.trim())?.[1] ?? text);
  if (whole.length > 0) return whole;

  const found: Json[] = [];
  const opening = /\{\s*["}]|\[\s*(?:["[\]{\d-]|true|false|null)/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfBrackets(text, match.index);
    // What stands before or inside a value that never closes cannot be taken for the answer.
    if (end === undefined) return [];
    found.push(...parseOrNothing(text.slice(match.index, end)));
    opening.lastIndex = end;
  }
  return found;
}

export function parseOrNothing(text: string): [Json] | [] {
  const value = tryParseJson(text);
  return value === undefined ? [] : [value];
}

function endOfBrackets(text: string, start: number): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return undefined;
}
