import { applyEdits, type Range } from '@/lib/finding';
import { isSecretName, secretRanges } from '@/lib/heal/teach/secrets';
import { Report } from '@/lib/report';
import { parseYaml } from '@/lib/yaml/parse';
import type { YamlNode } from '@/lib/yaml/tree';

const PLACEHOLDER = /«hidden:\d+»/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g;
/** Also finds a field in YAML that does not parse, and in a comment. */
const FIELD_LINE = /^[ \t#-]*["']?(\w[\w-]*)["']?:[ \t]+(.+)$/dgm;
/** A template, a variable, or the start of a list, a map or a block. */
const NO_VALUE = /^(?:["']?(?:(?:Bearer|Basic|token) )?(?:{{|\$[{(]|\$[A-Z_]+["']?$)|[[{#]|[|>][+-]?\d?$|["']*$)/;
/** A shorter value is hidden only where it stands as a secret: elsewhere it is most likely a word. */
const HIDDEN_EVERYWHERE_FROM = 8;
const SCHEMA_VALUES = new Set(['default', 'const', 'enum', 'examples']);

/** Swaps what looks like a secret for a placeholder and back, so that a model can edit around it and never read it. */
export class Hider {
  readonly #placeholders = new Map<string, string>();
  readonly #everywhere: Set<string>;

  /** `known` values are hidden wherever they stand, as are the secrets that any of the `texts` has. */
  constructor(known: string[], texts: string[]) {
    const found = texts.flatMap((text) => suspectRanges(text).map(({ start, end }) => text.slice(start, end)));
    const lines = known.flatMap((value) => value.split('\n').map((line) => line.trim()));
    this.#everywhere = new Set([
      ...lines.filter((line) => line.length >= 4),
      ...found.filter((value) => value.length >= HIDDEN_EVERYWHERE_FROM),
    ]);
  }

  /** Lines keep their numbers. */
  hide(text: string): string {
    const known = [...this.#everywhere].flatMap((value) => rangesOf(text, value));
    const edits = merged([...suspectRanges(text), ...known]).map((range) => {
      const value = text.slice(range.start, range.end);
      const placeholder = this.#placeholders.get(value) ?? `«hidden:${this.#placeholders.size + 1}»`;
      this.#placeholders.set(value, placeholder);
      return { ...range, text: placeholder };
    });
    return applyEdits(text, edits);
  }

  restore(text: string): string {
    const values = new Map([...this.#placeholders].map(([value, placeholder]) => [placeholder, value]));
    return text.replace(PLACEHOLDER, (placeholder) => values.get(placeholder) ?? placeholder);
  }
}

function suspectRanges(text: string): Range[] {
  const matches = (pattern: RegExp): Range[] =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
  const fields = [...text.matchAll(FIELD_LINE)].flatMap(({ 1: name = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return isSecretName(name) ? [{ start, end }] : [];
  });
  const root = parseYaml(new Report(text));
  const guessed = [...secretRanges(text), ...fields, ...(root ? secretValues(root, false) : [])]
    .flatMap((range) => linesIn(text, range))
    .filter(({ start, end }) => !NO_VALUE.test(text.slice(start, end)))
    .map((range) => withoutQuotes(text, range));
  // Text that already looks like a placeholder gets one of its own, so that it comes back as it was.
  return [...guessed, ...matches(PRIVATE_KEY).flatMap((range) => linesIn(text, range)), ...matches(PLACEHOLDER)];
}

/** The values under a name such as `password`, an input's default among them. */
function secretValues(node: YamlNode, isSecret: boolean): Range[] {
  if (node.kind === 'scalar') return isSecret && node.value !== null ? [node.range] : [];
  if (node.kind === 'list') return node.items.flatMap((item) => secretValues(item, isSecret));
  return [...node.entries].flatMap(([key, { value }]) => {
    // A step's `secret` lists the names of fields.
    if (key === 'secret' && node.entries.has('agent')) return [];
    return secretValues(value, isSecretName(key) || (isSecret && SCHEMA_VALUES.has(key)));
  });
}

function linesIn(text: string, { start, end }: Range): Range[] {
  return [...text.slice(start, end).matchAll(/\S(?:.*\S)?/g)].map(({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.length,
  }));
}

function withoutQuotes(text: string, { start, end }: Range): Range {
  return /^(["']).+\1$/.test(text.slice(start, end)) ? { start: start + 1, end: end - 1 } : { start, end };
}

function rangesOf(text: string, value: string): Range[] {
  const ranges: Range[] = [];
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    ranges.push({ start, end: start + value.length });
  }
  return ranges;
}

function merged(ranges: Range[]): Range[] {
  const apart: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
    else apart.push({ ...range });
  }
  return apart;
}
