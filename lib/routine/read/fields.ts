import type { Range } from '@/lib/finding';
import { ownValue } from '@/lib/json';
import type { Report } from '@/lib/report';
import { FOREIGN_KEYS } from '@/lib/routine/foreign-keys';
import type { KeyTable, KeyType } from '@/lib/routine/keys';
import { nearest } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { isNull, type YamlEntry, type YamlMap } from '@/lib/yaml/tree';
import { readValue, type Values } from './values';

export interface Fields<Table extends KeyTable> {
  /** The keys that were read without fault. */
  values: { [Key in keyof Table]?: Table[Key]['type'] extends KeyType ? Values[Table[Key]['type']] : never };
  /** Every key that is there, by its first spelling; a misspelt one under the name that was meant. */
  entries: { [Key in keyof Table]?: YamlEntry };
}

const spellingsByTable = new WeakMap<KeyTable, Map<string, string>>();

function spellingsOf(table: KeyTable): Map<string, string> {
  let spellings = spellingsByTable.get(table);
  if (!spellings) {
    spellings = new Map(Object.keys(table).map((key) => [key, key]));
    for (const [key, { alias }] of Object.entries(table)) if (alias) spellings.set(alias, key);
    spellingsByTable.set(table, spellings);
  }
  return spellings;
}

/** Reads a map by a table of keys. This is the one place that folds the two spellings. */
export function readFields<Table extends KeyTable>(
  report: Report,
  map: YamlMap,
  table: Table,
  owner: string,
  { allowsOwnKeys = false } = {},
): Fields<Table> {
  const spellings = spellingsOf(table);
  const entries: Record<string, YamlEntry> = {};
  const values: Record<string, unknown> = {};
  const explained = new Set<string>();
  for (const [word, entry] of map.entries) {
    if (word.startsWith('x-')) continue;
    const { range } = entry.key;
    let key = spellings.get(word);
    if (key === undefined) {
      if (allowsOwnKeys && nearest(word, spellings.keys()) === undefined) continue;
      const foreign = ownValue(FOREIGN_KEYS.get(table) ?? {}, word);
      const candidates = [...spellings.keys()].filter((other) => !map.entries.has(other));
      const given =
        foreign && [...map.entries.keys()].find((other) => foreign.key && spellings.get(other) === foreign.key);
      const name = foreign
        ? {
            word,
            range,
            candidates: [],
            meant: foreign.advice || given ? undefined : foreign.key,
            otherwise: foreign.advice ?? `Here "${given}" does that job, so keep only "${given}".`,
          }
        : {
            word,
            range,
            candidates,
            otherwise: `It takes ${Object.keys(table).join(', ')}; keys of your own start with "x-".`,
          };
      if (foreign?.key) explained.add(foreign.key);
      // Read as what was meant, so that one slip gives one message.
      key = spellings.get(reportUnknown(report, 'unknown-key', `${owner} has no key "${word}".`, name) ?? '');
    }
    const spec = key === undefined ? undefined : table[key];
    if (key === undefined || !spec) continue;
    const earlier = entries[key];
    if (earlier) {
      report.error('duplicate-key', range, `"${word}" and "${earlier.key.text}" are the same key. Keep one.`);
      continue;
    }
    entries[key] = entry;
    if (!isNull(entry.value)) {
      values[key] = readValue(report, entry.value, spec.type, `"${word}"`);
    } else if (spec.required || !['map', 'list', 'text', 'texts'].includes(spec.type)) {
      report.error('invalid-value', range, `"${word}" is empty. ${spec.description}`);
    }
  }
  const missing = Object.keys(table).filter((key) => table[key]?.required && !entries[key] && !explained.has(key));
  if (missing.length > 0) {
    report.error('missing-key', headOf(map), `${owner} needs ${missing.map((key) => `"${key}"`).join(' and ')}.`);
  }
  return { values, entries } as Fields<Table>;
}

/** Where to point at a map without underlining all of it: its first key of its own. */
export function headOf(map: YamlMap): Range {
  for (const { key } of map.entries.values()) if (key.range.start >= map.range.start) return key.range;
  return map.range;
}
