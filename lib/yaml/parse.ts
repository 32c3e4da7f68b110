import { LRUCache } from 'lru-cache';
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  YAMLParseError,
} from 'yaml';
import { FILE_TOO_LARGE } from '@/lib/files/text';
import type { Finding, Range } from '@/lib/finding';
import { isBeyondExact } from '@/lib/json';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import { Report } from '@/lib/report';
import { formatNumber } from '@/lib/words';
import { documentsIn } from './documents';
import { findStrayMask, maskTemplates, unmask } from './mask';
import { reparse } from './reparse';
import { explainYamlError, TOO_DEEP } from './syntax-errors';
import type { YamlEntry, YamlMap, YamlNode, YamlScalar } from './tree';
import { type Item, isMerge, Surveyor, type Written, type YamlDocument } from './written';

const STYLES: Record<string, YamlScalar['style']> = { PLAIN: 'plain', QUOTE_SINGLE: 'single', QUOTE_DOUBLE: 'double' };
const CORE_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
const MAX_ALIASED_TEXT = 4 * LIMITS.routineBytes;

export const BARE_RETURN = 'This line ends in CR alone. Save the file with LF or CRLF.';
interface Parsed {
  document?: YamlDocument;
  findings: Finding[];
}

// An edit reads one text and verifies the next, which the checker and the forms then read again.
const recent = new LRUCache<string, Parsed>({ max: 4 });

/** Parses the report's text, or a part of it. Gives nothing after a fault that leaves the structure in doubt. */
export function parseYaml(report: Report, part?: Range): YamlNode | undefined {
  if (part) return parsePart(report, part)?.root.node;
  const { document, findings } = parseFile(report.source);
  for (const { severity, code, range, message, fix } of findings) report[severity](code, range, message, fix);
  return document?.root.node;
}

/** The last few results are kept and shared, so no one may change them. */
export function parseFile(text: string): Parsed {
  const parsed = recent.get(text) ?? parseEdited(text) ?? parseFragment(text);
  recent.set(text, parsed);
  return parsed;
}

function parseEdited(text: string): Parsed | undefined {
  const previous = [...recent.values()].map(faultless).find(Boolean);
  if (!previous || isTooLarge(text)) return undefined;
  const document = reparse(previous, text, (abridged) => faultless(parseFragment(abridged)));
  return document && { document, findings: [] };
}

function faultless({ document, findings }: Parsed): YamlDocument | undefined {
  return findings.length === 0 ? document : undefined;
}

function isTooLarge(text: string): boolean {
  return text.length * 3 > LIMITS.routineBytes && new TextEncoder().encode(text).length > LIMITS.routineBytes;
}

/** For a text that is read only once. */
export function parseFragment(text: string): Parsed {
  const report = new Report(text);
  return { document: parsePart(report, { start: 0, end: text.length }), findings: report.findings };
}

function parsePart(report: Report, part: Range): YamlDocument | undefined {
  const { source } = report;
  if (isTooLarge(source)) {
    report.error('limit', { start: 0, end: 0 }, FILE_TOO_LARGE);
    return undefined;
  }
  const offset = part.start + (source[part.start] === '\ufeff' ? 1 : 0);
  const text = source.slice(offset, part.end);
  const builder = new TreeBuilder(report, offset);
  try {
    const stray = findStrayMask(text);
    if (stray >= 0) builder.stop('yaml', [stray, stray + 1], 'This is a Unicode noncharacter. Remove it.');
    const bareReturn = text.search(/\r(?!\n)/);
    if (bareReturn >= 0) {
      builder.stop('yaml', [bareReturn, bareReturn + 1], BARE_RETURN);
    }
    // The library's own check for duplicate keys is quadratic.
    const options = { schema: 'core', uniqueKeys: false, merge: false, intAsBigInt: true, prettyErrors: false };
    const [first, second] = documentsIn(
      maskTemplates(text),
      { ...options, keepSourceTokens: true },
      { atLeastOne: true },
    );
    const { contents, errors } = first as Document.Parsed;
    if (second)
      errors.push(new YAMLParseError([second.range[0], second.range[1]], 'MULTIPLE_DOCS', 'A second document'));
    // Later errors mostly follow from the first.
    const [error] = errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
    if (error)
      builder.stop(error.code === 'RESOURCE_EXHAUSTION' ? 'limit' : 'yaml', error.pos, explainYamlError(error, text));
    const root = builder.build(contents as ParsedNode | null, 0, 0);
    return { text: source, root, hasAnchors: builder.anchors.size > 0 };
  } catch (error) {
    if (error instanceof RangeError) report.error('limit', { start: offset, end: offset }, TOO_DEEP);
    else if (!(error instanceof Stopped)) throw error;
    return undefined;
  }
}

class Stopped extends Error {}

type Span = readonly [start: number, end: number, ...rest: number[]];

/** What a node costs each time that an alias repeats it. */
interface Anchor {
  node: YamlNode;
  height: number;
  expansions: number;
  length: number;
}

class TreeBuilder {
  readonly anchors = new Map<string, Anchor>();
  private readonly surveyor: Surveyor;
  private expansions = 0;
  private aliasedText = 0;
  private deepest = 0;

  constructor(
    private readonly report: Report,
    private readonly offset: number,
  ) {
    this.surveyor = new Surveyor(report.source, offset);
  }

  stop(code: 'yaml' | 'limit', span: Span, message: string): never {
    this.report.error(code, this.range(span), message);
    throw new Stopped();
  }

  /** `position` is where a missing node would stand. */
  build(node: ParsedNode | null, depth: number, position: number): Written {
    const { surveyor } = this;
    if (!node) {
      const range = this.range([position, position]);
      return surveyor.nothing({ kind: 'scalar', value: null, text: '', style: 'plain', range });
    }
    if (isAlias(node)) return surveyor.node(node, this.expand(node.source, node.range, depth));
    if (node.tag && !CORE_TAG.test(node.tag)) {
      this.stop('yaml', node.range, 'YAML reads the "!" before this value as a tag. Put the whole value in quotes.');
    }
    const { expansions, aliasedText, deepest } = this;
    this.deepest = 0;
    this.reach(isScalar(node) ? depth : depth + 1, node.range);
    let built: Written;
    if (isScalar(node)) built = surveyor.node(node, this.scalar(node));
    else if (isMap(node)) built = this.map(node, depth + 1);
    else {
      const values = node.items.map((item) => this.build(item, depth + 1, node.range[0]));
      const list: YamlNode = { kind: 'list', items: values.map((value) => value.node), range: this.range(node.range) };
      built = surveyor.node(node, list, surveyor.elements(node, values));
    }
    if (node.anchor) {
      this.anchors.set(node.anchor, {
        node: built.node,
        height: this.deepest - depth,
        expansions: this.expansions - expansions,
        length: node.range[1] - node.range[0] + this.aliasedText - aliasedText,
      });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return built;
  }

  private range([start, end]: Span): Range {
    const { source } = this.report;
    let last = Math.min(this.offset + end, source.length);
    while (last > this.offset + start && /\s/.test(source.charAt(last - 1))) last--;
    return { start: Math.min(this.offset + start, last), end: last };
  }

  private reach(depth: number, span: Span): void {
    if (depth > LIMITS.depth) this.stop('limit', span, TOO_DEEP);
    this.deepest = Math.max(this.deepest, depth);
  }

  private expand(name: string, span: Span, depth: number): YamlNode {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      this.stop(
        'yaml',
        span,
        `No anchor &${name} is complete before this alias. If "*" starts a text, put it in quotes.`,
      );
    }
    this.expansions += 1 + anchor.expansions;
    this.aliasedText += anchor.length;
    if (this.expansions > LIMITS.aliasExpansions) {
      this.stop('limit', span, `This passes the limit of ${formatNumber(LIMITS.aliasExpansions)} alias expansions.`);
    }
    if (this.aliasedText > MAX_ALIASED_TEXT) {
      this.stop('limit', span, `Aliases repeat more text than the limit of ${MAX_ALIASED_TEXT / MEGABYTE} MB.`);
    }
    this.reach(depth + anchor.height, span);
    return anchor.node;
  }

  private scalar(node: Scalar.Parsed, isKey = false): YamlScalar {
    const range = this.range(node.range);
    const style = STYLES[node.type ?? 'PLAIN'] ?? 'block';
    const text = unmask(typeof node.value === 'string' ? node.value : node.source);
    let value = (typeof node.value === 'bigint' ? Number(node.value) : node.value) as YamlScalar['value'];
    if (typeof value === 'string' || isKey) value = text;
    if (typeof value === 'number') {
      const quote = { title: 'Put it in quotes', edits: [{ ...range, text: `"${text}"` }] };
      if (isBeyondExact(value) || Number.isNaN(value)) {
        const message = 'This number cannot be kept exactly, as it is beyond 2^53 or not finite. Put it in quotes.';
        this.report.error('inexact-number', range, message, quote);
        value = text;
      } else if (/^0\d/.test(text)) {
        const message = `YAML reads ${text} as the number ${value}. Put it in quotes to keep the zero.`;
        this.report.warning('leading-zero', range, message, quote);
      }
    }
    return { kind: 'scalar', value, text, style, range };
  }

  private map(node: YAMLMap.Parsed, depth: number): Written<YamlMap> {
    const entries = new Map<string, YamlEntry>();
    const own = new Set<string>();
    let inherited: Map<string, YamlEntry> | undefined;
    const items: Item[] = [];
    for (const pair of node.items) {
      if (!isScalar(pair.key)) {
        const message = 'A key must be text. If this is a template that spans lines, put it in quotes.';
        this.stop('yaml', pair.key?.range ?? node.range, message);
      }
      const key = this.scalar(pair.key, true);
      const written = this.build(pair.value, depth, pair.key.range[1]);
      const value = written.node;
      items.push(this.surveyor.entry(pair, this.surveyor.node(pair.key, key), written));
      if (isMerge(key)) {
        for (const merged of value.kind === 'list' ? value.items : [value]) {
          if (merged.kind !== 'map')
            this.stop('yaml', pair.key.range, '"<<" needs a map, or a list of maps, to merge.');
          inherited ??= new Map();
          for (const [name, entry] of merged.entries) {
            if (!inherited.has(name)) inherited.set(name, entry);
            if (!entries.has(name)) entries.set(name, entry);
          }
        }
      } else if (own.has(key.text)) {
        this.report.error('duplicate-key', key.range, `"${key.text}" is given twice here. Remove or rename one.`);
      } else {
        own.add(key.text);
        entries.set(key.text, { key, value });
      }
    }
    const map: YamlMap = { kind: 'map', entries, range: this.range(node.range) };
    if (inherited) map.overridden = new Map([...inherited].filter(([name]) => own.has(name)));
    return this.surveyor.node(node, map, items);
  }
}
