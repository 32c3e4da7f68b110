import { commonEnds } from '@/lib/common-ends';
import { isJsonObject, type Json } from '@/lib/json';

/** One input of a tool call, ready to read. Each line of a diff starts with `-`, `+` or a space. */
export interface CallPart {
  label: string;
  text: string;
  isDiff?: boolean;
}

const LABELS = new Map([
  ['command', 'Command'],
  ['url', 'URL'],
  ['file_path', 'File'],
  ['content', 'New content'],
  ['description', 'What the model says it does'],
]);

/** Control and format characters, with which a text could look like another. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** All of a call's input, never shortened: a person approves exactly this. */
export function partsOfCall(tool: string, input: Json): CallPart[] {
  if (!isJsonObject(input)) return [{ label: 'Input', text: legible(input) }];
  const { old_string: before, new_string: after, ...rest } = input;
  const isEdit = tool === 'Edit' && typeof before === 'string' && typeof after === 'string';
  // What an MCP server means by a name is its own affair.
  const labelOf = (name: string): string => (!tool.startsWith('mcp__') && LABELS.get(name)) || legible(name);
  const parts = Object.entries(isEdit ? rest : input).map(([name, value]) => ({
    label: labelOf(name),
    text: legible(value),
  }));
  return isEdit ? [...parts, { label: 'Change', text: diffOf(legible(before), legible(after)), isDiff: true }] : parts;
}

function legible(value: Json): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

function diffOf(before: string, after: string): string {
  const [old = [], fresh = []] = [before, after].map((text) => (text === '' ? [] : text.split('\n')));
  const { head, tail } = commonEnds(old, fresh);
  const marked = (sign: string, lines: string[]): string[] => lines.map((line) => `${sign} ${line}`);
  return [
    ...marked(' ', old.slice(0, head)),
    ...marked('-', old.slice(head, old.length - tail)),
    ...marked('+', fresh.slice(head, fresh.length - tail)),
    ...marked(' ', old.slice(old.length - tail)),
  ].join('\n');
}
