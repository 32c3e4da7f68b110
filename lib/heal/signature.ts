import type { Failure } from '@/lib/run/failure';

const MAX_LENGTH = 200;
const MAX_LINE_LENGTH = 1_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const CONTROL = /\u001b\[[\d;]*[A-Za-z]|[\u0000-\u0008\u000b-\u001f\u007f\ufeff]/g;
const EXIT_PREFIX = /^.{0,200}? (?:exited with code \d+|was killed by \w+): /;
const COMPLAINT = /error|fail|fatal|exception|panic|denied|refused|invalid|cannot|could not|unable|错误|失败/i;

const VARYING: [RegExp, string][] = [
  [/(https?:\/\/[^\s/:"']+)[^\s"']*/g, '$1/…'],
  [/(?<![\w/:])(?:[A-Z]:|~|\.{1,2})?(?:[/\\][\w.@+-]+){2,}[/\\]?/g, '<path>'],
  [/[\w.+-]+@[\w-]+\.[\w.-]+/g, '<email>'],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  [/\b(?=[a-z]*\d)(?:[0-9a-f]{7,}|[0-9a-z]{12,})\b/gi, '<id>'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?/g, '<time>'],
  // A code, as in "code 3", "HTTP 418" and "E0308", names the error.
  [/(?<!(?:code|status|HTTP|answered) |[A-Z]|\d)\d+(?:[.:,]\d+)*/g, '<n>'],
  [/\s+/g, ' '],
];

/** What differs between two runs of one failing test, or after an edit that only moved lines. Counts and values stay. */
const INCIDENTAL = [
  /\b\d{4}-\d\d-\d\d[T_ ]\d\d[:_]\d\d[\d:._]*|\b\d\d?:\d\d:\d\d[\d.]*/g,
  /\b\d+(?:\.\d+)? ?(?:[mµn]?s|sec(?:ond)?s?)\b|duration_ms:? [\d.]+/g,
  /(?<=[a-z]):\d+(?::\d+)?\b|\bline \d+|\(\d+,\d+\)|^[ >]{0,8}\d+ {0,4}\|/gm,
  /\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?:pid|seed)[ :=]{1,3}\d+|\/tmp\/[^\s/]+/gi,
];

/** All of an output that says what failed. Tests that run in parallel report in any order, so its lines are sorted. */
export function gistOf(output: string): string {
  const bare = INCIDENTAL.reduce((text, part) => text.replace(part, ''), output.replace(CONTROL, ''));
  return bare
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .sort()
    .join('\n');
}

/** The line of a failure that says most, without what differs from one run to the next. Like failures share it. */
export function signatureOf({ message }: Pick<Failure, 'message'>): string {
  const lines = message
    .replace(CONTROL, '')
    .replace(EXIT_PREFIX, '')
    .split('\n')
    .filter((line) => line.trim() !== '');
  const line = lines.findLast((text) => COMPLAINT.test(text)) ?? lines.at(-1) ?? '';
  const general = VARYING.reduce((text, [part, name]) => text.replace(part, name), line.slice(0, MAX_LINE_LENGTH));
  return general.trim().slice(0, MAX_LENGTH).toWellFormed() || '(no message)';
}
