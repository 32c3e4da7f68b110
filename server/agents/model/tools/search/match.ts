import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { RE2JS } from 're2js';
import { MEGABYTE } from '@/lib/limits';
import { codeOf, messageOf } from '@/server/platform/errors';
import { assertOpenedAt, READ_FLAGS } from '@/server/platform/open-real';
import { encodingOf } from '../encoding';
import type { Found, GrepQuery } from './protocol';

const FILE_BYTES = 64 * MEGABYTE;
const BINARY = 'it is binary';
const firstBytes = Buffer.allocUnsafe(64 * 1024);
const UTF8 = new TextDecoder();

/** Makes the function that searches one file, in time linear in its size. Throws if the pattern is not valid. */
export function fileSearch(query: GrepQuery): (path: string, how: { isNamed: boolean }) => Found | undefined {
  const pattern = compile(query);
  return (path, { isNamed }) => {
    const text = textOf(path);
    if (typeof text !== 'string') return text.fault === BINARY && !isNamed ? undefined : { path, ...text };
    // Most files end here, with one pass over the whole text.
    if (text === '' || !pattern.test(text)) return undefined;
    const matches = query.multiline ? spannedLines(text, pattern) : matchingLines(text, pattern);
    if (query.mode === 'files_with_matches') return matches.next().done ? undefined : { path };
    if (query.mode === 'content') {
      const lines = withContext(text, matches, query);
      return lines.length > 0 ? { path, lines } : undefined;
    }
    let count = 0;
    for (const _ of matches) count++;
    return count > 0 ? { path, count } : undefined;
  };
}

function compile({ pattern, ignoreCase, multiline }: GrepQuery): RE2JS {
  const flags = RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (multiline ? RE2JS.DOTALL : 0);
  try {
    return RE2JS.compile(pattern, flags);
  } catch (error) {
    throw new Error(
      `The pattern is not valid (${messageOf(error)}). Escape ( [ { and the like to match them. ` +
        'Look-around and back-references are not available.',
    );
  }
}

function textOf(path: string): string | { fault: string } {
  let fd: number | undefined;
  try {
    fd = openSync(path, READ_FLAGS);
    assertOpenedAt(fd, path);
    const stats = fstatSync(fd);
    if (!stats.isFile()) return { fault: 'it is a pipe, socket or device' };
    let bytes = firstBytes.subarray(0, readSync(fd, firstBytes));
    const encoding = encodingOf(bytes);
    if (!encoding) return { fault: BINARY };
    if (stats.size > FILE_BYTES) return { fault: `it is larger than ${FILE_BYTES / MEGABYTE} MB` };
    if (stats.size > bytes.length) {
      const whole = Buffer.allocUnsafe(stats.size);
      bytes = whole.subarray(0, readSync(fd, whole, 0, stats.size, 0));
    }
    return (encoding === 'utf-8' ? UTF8 : new TextDecoder(encoding)).decode(bytes).replaceAll('\r\n', '\n');
  } catch (error) {
    return { fault: `it cannot be read (${codeOf(error)})` };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

interface Line {
  number: number;
  start: number;
  end: number;
}

function* linesOf(text: string): Generator<Line> {
  for (let number = 1, start = 0; start < text.length; number++) {
    const found = text.indexOf('\n', start);
    const end = found === -1 ? text.length : found;
    yield { number, start, end };
    start = end + 1;
  }
}

function* matchingLines(text: string, pattern: RE2JS): Generator<number> {
  for (const { number, start, end } of linesOf(text)) if (pattern.test(text.slice(start, end))) yield number;
}

function* spannedLines(text: string, pattern: RE2JS): Generator<number> {
  const matcher = pattern.matcher(text);
  if (!matcher.find()) return;
  for (const { number, start, end } of linesOf(text)) {
    while (Math.max(matcher.end() - 1, matcher.start()) < start) if (!matcher.find()) return;
    if (matcher.start() <= end) yield number;
  }
}

function withContext(text: string, matches: Generator<number>, query: GrepQuery): NonNullable<Found['lines']> {
  const lines: NonNullable<Found['lines']> = [];
  let next: number | undefined = matches.next().value;
  let last = Number.NEGATIVE_INFINITY;
  for (const { number, start, end } of linesOf(text)) {
    if (lines.length >= query.maxLines || (next === undefined && number > last + query.after)) break;
    const isMatch = number === next;
    if (isMatch) [last, next] = [number, matches.next().value];
    if (number <= last + query.after || (next !== undefined && number >= next - query.before)) {
      lines.push({ number, isMatch, text: text.slice(start, Math.min(end, start + query.lineLength)) });
    }
  }
  return lines;
}
