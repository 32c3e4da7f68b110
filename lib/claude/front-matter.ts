import type { Range } from '@/lib/finding';
import { Report } from '@/lib/report';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull, type YamlEntry, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';

// Claude Code reads front matter that no YAML parser takes, most often a description with ": " in it.

export interface ForeignFile {
  /** In the order of the file. A key may come more than once. */
  entries: YamlEntry[];
  body: string;
}

const OPENING = /^\s*(?:<!--(?:(?!-->).)*-->\s*|```(?:ya?ml|markdown|md)?\s*)?-{3,}[ \t]*\r?\n/s;
const CLOSING = /^(?:-{3,}|\.{3})[ \t]*\r?$/m;
const KEY_LINE = /^["']?([A-Za-z][\w-]*)["']?[ \t]*[:：]/;
/** What the examples in a description start their lines with. */
const STRAY_KEY = /^(user|assistant|context|commentary|examples?|note|https?)$/i;
const TOOLS_LINE = /^(?:(?:dis)?allowed[-_]?tools|tools)[ \t]*:/im;
/** How far into a file without front matter a list of tools is still taken for one. */
const HEAD_LENGTH = 4_000;

export function readForeignFile(text: string, file: string): ForeignFile & { report: Report } {
  // Neither change moves an offset.
  const lines = text.replace(/\r(?!\n)/g, '\n');
  const report = new Report(isMarkdown(file) ? lines : lines.replace(/^```\w*/gm, (fence) => ' '.repeat(fence.length)));
  return { report, ...readParts(report, file) };
}

const isMarkdown = (file: string): boolean => /\.md$/i.test(file);

function readParts(report: Report, file: string): ForeignFile {
  const { source } = report;
  const whole = { start: source.startsWith('\ufeff') ? 1 : 0, end: source.length };
  if (!isMarkdown(file)) return { entries: entriesIn(report, whole), body: '' };

  const start = OPENING.exec(source)?.[0].length;
  const closing = start === undefined ? null : CLOSING.exec(source.slice(start));
  if (start !== undefined && closing) {
    const end = start + closing.index;
    return { entries: entriesIn(report, { start, end }), body: cleanText(source.slice(end + closing[0].length)) };
  }
  const body = cleanText(source.slice(start ?? 0));
  const at = source.slice(0, HEAD_LENGTH).search(TOOLS_LINE);
  if (at < 0) return { entries: [], body };
  // Its author meant to limit it, and left out a "---".
  report.warning('yaml', { start: at, end: at }, 'Front matter belongs at the top, between two lines of "---".');
  const gap = source.slice(at).search(/\n\s*\n/);
  return { entries: entriesByLine(report, { start: whole.start, end: gap < 0 ? whole.end : at + gap }), body };
}

function cleanText(text: string): string {
  return text.replaceAll('\r\n', '\n').trim();
}

/** A scalar's text, or those of a list. */
export function textsOf(node: YamlNode | undefined): string[] {
  if (!node || isNull(node) || node.kind === 'map') return [];
  return node.kind === 'scalar' ? [node.text] : node.items.flatMap(textsOf);
}

function entriesIn(report: Report, part: Range): YamlEntry[] {
  const trial = new Report(report.source);
  const root = parseYaml(trial, part);
  if (root && trial.errorCount === 0 && (root.kind === 'map' || isNull(root))) {
    return root.kind === 'map' ? [...root.entries.values()] : [];
  }
  const message = 'This is not valid YAML, so the keys were read line by line. Put text that holds ": " in quotes.';
  report.warning('yaml', trial.findings[0]?.range ?? { start: part.start, end: part.start }, message);
  return entriesByLine(report, part);
}

/** More than any real file has, and each is parsed alone. */
const MAX_KEYS = 200;

function entriesByLine({ source }: Report, part: Range): YamlEntry[] {
  const text = source.slice(part.start, part.end);
  const lastExampleEnd = text.lastIndexOf('</example>');
  const heads: { key: string; start: number; valueStart: number }[] = [];
  let isInExample = false;
  for (const { 0: line, index } of text.matchAll(/^.+/gm)) {
    const [head, key] = KEY_LINE.exec(line) ?? [];
    // A limit counts wherever it stands, as an example may never be closed.
    const isKey = key && !STRAY_KEY.test(key) && (!isInExample || TOOLS_LINE.test(line));
    const start = part.start + index;
    if (head && isKey && (heads.length < MAX_KEYS || TOOLS_LINE.test(line)))
      heads.push({ key, start, valueStart: start + head.length });
    const [opened, closed] = [line.lastIndexOf('<example>'), line.lastIndexOf('</example>')];
    if (opened !== closed) isInExample = opened > closed && index < lastExampleEnd;
  }
  return heads.map(({ key, start, valueStart }, index) => {
    const end = heads[index + 1]?.start ?? part.end;
    const trial = new Report(source);
    const root = index < MAX_KEYS ? parseYaml(trial, { start, end }) : undefined;
    const entry = root?.kind === 'map' && root.entries.size === 1 ? root.entries.get(key) : undefined;
    if (entry && trial.errorCount === 0) return entry;
    const value = scalar(asWritten(source.slice(valueStart, end)), { start: valueStart, end });
    return { key: scalar(key, { start, end: start + key.length }), value };
  });
}

function asWritten(text: string): string {
  const lines = cleanText(text)
    .replace(/^[|>][+-]?[ \t]*\n/, '')
    .split('\n');
  const value = lines.flatMap((line) => (line.trimStart().startsWith('#') ? [] : line.trim())).join('\n');
  return /^(["']).*\1$/s.test(value) ? value.slice(1, -1) : value;
}

export function scalar(text: string, range: Range): YamlScalar {
  return { kind: 'scalar', value: text, text, style: 'plain', range };
}
