import { TOP } from '@/lib/finding';
import { Report } from '@/lib/report';
import { nearest } from '@/lib/routine/suggest';
import { readToolList, type ToolGrant } from '@/lib/routine/tool-list';
import type { YamlEntry } from '@/lib/yaml/tree';
import { textsOf } from './front-matter';

/** Keys that only label a file. Leaving them unread changes nothing, so they get no warning. */
const LABELS =
  /^(x.*|colou?r|category|displayname|title|version|author|license|tags|emoji|icon|examples?|level|expertiselevel|metadata|argumenthint|userinvocable|whentouse|user|assistant|context|commentary)$/;

/** `maxTurns`, `max_turns` and `max-turns` are one key. */
const fold = (key: string): string => key.toLowerCase().replaceAll(/[_-]/g, '');

/** The keys of a file that was written for another program. What is not among `known` is named in a warning. */
export class ForeignKeys<Key extends string> {
  private readonly found = new Map<string, YamlEntry[]>();

  constructor(
    private readonly report: Report,
    entries: YamlEntry[],
    known: readonly Key[],
  ) {
    const folded = known.map(fold);
    for (const entry of entries) {
      const { text, range } = entry.key;
      const word = fold(text);
      if (!folded.includes(word) && LABELS.test(word)) continue;
      // A limit that is misspelt still limits.
      const slipFor = nearest(word, folded.filter(isLimit));
      const key = folded.includes(word) ? word : slipFor;
      if (key === undefined) report.warning('unsupported', range, `"${text}" is not supported, and is ignored.`);
      else this.found.set(key, [...(this.found.get(key) ?? []), entry]);
      if (key !== undefined && key !== word)
        report.warning('unknown-key', range, `"${text}" is read as "${known[folded.indexOf(key)]}".`);
    }
  }

  all(key: Key): YamlEntry[] {
    return this.found.get(fold(key)) ?? [];
  }

  entry(key: Key): YamlEntry | undefined {
    return this.all(key)[0];
  }

  text(key: Key): string | undefined {
    return textsOf(this.entry(key)?.value).join(', ').trim() || undefined;
  }

  /** A list, or text with commas or spaces. */
  words(key: Key): string[] {
    return textsOf(this.entry(key)?.value).flatMap((text) => text.match(/[^\s,[\]]+/g) ?? []);
  }

  warn(key: Key, message: string): void {
    this.report.warning('unsupported', this.entry(key)?.key.range ?? TOP, message);
  }
}

const isLimit = (key: string): boolean => /tools$|paths$|^permission/.test(key);

/** A list of tools, or a map of them to true or false. */
export function toolsIn({ value }: YamlEntry): ToolGrant & { unknown: string[] } {
  if (value.kind !== 'map') return readToolList(textsOf(value));
  return readToolList([...value.entries].flatMap(([tool, entry]) => (textsOf(entry.value)[0] === 'true' ? tool : [])));
}

/** Runs one of Routinely's own readers on a foreign file, where a fault is a warning and nothing is rewritten. */
export function leniently<Value>(report: Report, read: (strict: Report) => Value): { value: Value; isSound: boolean } {
  const strict = new Report(report.source);
  const value = read(strict);
  for (const { code, range, message } of strict.findings) report.warning(code, range, message);
  return { value, isSound: strict.errorCount === 0 };
}
