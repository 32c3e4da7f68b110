import { diffLines, splitLines } from '@/lib/diff';
import type { Range } from '@/lib/finding';
import { isJsonObject, type Json, ownValue } from '@/lib/json';
import { joinPath } from '@/lib/routine/contract';
import { didYouMean } from '@/lib/routine/suggest';
import { clip } from '@/lib/words';
import { toJson, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { toYaml } from '@/lib/yaml/write';

export const MATCHERS = ['$contains', '$equals', '$not'];

const CONTEXT_LINES = 3;
const MAX_SIDE_LINES = 40;
const MAX_LINE_LENGTH = 400;

export interface Mismatch {
  path: string;
  range: Range;
  expected: Json;
  /** Absent where there is no such field. */
  actual?: Json;
  hint?: string;
}

/** Where `actual` departs from what is expected: maps match in part, lists element by element, scalars exactly. */
export function mismatchesOf(node: YamlNode, actual: Json | undefined, path: string, isExact = false): Mismatch[] {
  const whole = (hint?: string): Mismatch[] => [{ path, range: node.range, expected: toJson(node), actual, hint }];
  // What is absent is nil in a template, so null expects either.
  if (node.kind === 'scalar') return node.value === (actual ?? null) ? [] : whole(hintOn(node.value, actual));
  if (node.kind === 'list') {
    if (!Array.isArray(actual) || actual.length !== node.items.length) return whole();
    return node.items.flatMap((item, index) => mismatchesOf(item, actual[index], joinPath(path, index), isExact));
  }
  const fields = [...node.entries].filter(([key]) => isExact || !MATCHERS.includes(key));
  const matchers = isExact ? [] : [...node.entries].filter(([key]) => MATCHERS.includes(key));
  if (!isExact && cannotHoldWhatIsDenied(node, actual))
    return whole(
      actual === undefined ? undefined : ' "$contains" reads a text or a list. Name the field that it is to read.',
    );
  if (matchers.some(([key, { value }]) => !holds(key, value, actual))) return whole();
  if (fields.length === 0 && matchers.length > 0) return [];
  if (!isJsonObject(actual) || (isExact && Object.keys(actual).some((key) => !node.entries.has(key)))) return whole();
  return fields.flatMap(([key, { value }]) => {
    const found = mismatchesOf(value, ownValue(actual, key), joinPath(path, key), isExact);
    return Object.hasOwn(actual, key) ? found : found.map((each) => ({ ...each, hint: hintOnKey(key, actual) }));
  });
}

/** `$not: { $contains: … }` could never fail on a misspelt field, or on a map. */
function cannotHoldWhatIsDenied(node: YamlMap, actual: Json | undefined): boolean {
  const denied = node.entries.get('$not')?.value;
  const isReadable = actual === null || typeof actual === 'string' || Array.isArray(actual);
  return denied?.kind === 'map' && denied.entries.has('$contains') && !isReadable;
}

function holds(matcher: string, node: YamlNode, actual: Json | undefined): boolean {
  const fits = (value: Json | undefined) => mismatchesOf(node, value, '', matcher === '$equals').length === 0;
  if (matcher !== '$contains') return fits(actual) === (matcher === '$equals');
  if (Array.isArray(actual)) return actual.some(fits);
  const parts = node.kind === 'list' ? node.items : [node];
  return typeof actual === 'string' && parts.every((part) => part.kind === 'scalar' && actual.includes(part.text));
}

function hintOn(expected: Json, actual: Json | undefined): string | undefined {
  if (typeof actual !== 'string') return undefined;
  if (typeof expected !== 'string')
    return String(expected) === actual ? ' It is text, so write it in quotes.' : undefined;
  return actual.trim() === expected.trim() ? ' They differ only in blanks or line breaks at an end.' : undefined;
}

function hintOnKey(key: string, actual: object): string {
  const keys = Object.keys(actual);
  return didYouMean(key, keys) || (keys.length > 0 && keys.length <= 12 ? ` There are ${keys.join(', ')}.` : '');
}

/** The two as YAML, line by line, cut down to what is near a difference. */
export function diffOf({ expected, actual }: Pick<Mismatch, 'expected' | 'actual'>): string {
  const [before, after] = [splitLines(toYaml(expected)), actual === undefined ? [] : splitLines(toYaml(actual))];
  const marked = (mark: string, lines: string[]): string[] => [
    ...lines.slice(0, MAX_SIDE_LINES).map((line) => `${mark} ${clipped(line.replace(/\n$/, ''))}`),
    ...(lines.length > MAX_SIDE_LINES ? [`${mark} … and ${lines.length - MAX_SIDE_LINES} more lines`] : []),
  ];
  const shared = (lines: string[]): string[] =>
    marked(
      ' ',
      lines.length > 2 * CONTEXT_LINES + 1
        ? lines.toSpliced(CONTEXT_LINES, lines.length - 2 * CONTEXT_LINES, '…')
        : lines,
    );
  const shown: string[] = [];
  let position = 0;
  for (const { start, end, lines } of diffLines(before, after).slice(0, MAX_SIDE_LINES)) {
    shown.push(
      ...shared(before.slice(position, start)),
      ...marked('-', before.slice(start, end)),
      ...marked('+', lines),
    );
    position = end;
  }
  return [...shown, ...shared(before.slice(position))].join('\n');
}

function clipped(line: string): string {
  return clip(line, MAX_LINE_LENGTH);
}
