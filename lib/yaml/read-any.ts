import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, visit } from 'yaml';
import type { Json } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { documentsIn } from './documents';

interface ReadDocument {
  value: Json;
  /** The line of the value at these keys, or of the nearest one above it that exists. */
  lineOf(keys: (string | number)[]): number;
}

/** The message never quotes the text. */
interface Fault {
  line: number;
  message: string;
}

/** Reads anyone's YAML, and so JSON too. Unlike a routine, it may have several documents and tags of its own. */
export function readYaml(text: string): { documents: ReadDocument[]; faults: Fault[] } {
  try {
    return readDocuments(text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { documents: [], faults: [{ line: 1, message: 'This is nested too deeply to be read.' }] };
  }
}

function readDocuments(text: string): ReturnType<typeof readYaml> {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  // The library's own check for duplicate keys is quadratic.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;
  const documents: ReadDocument[] = [];
  const faults: Fault[] = [];
  for (const document of documentsIn(text, options)) {
    // Later errors mostly follow from the first.
    const [error] = document.errors;
    if (error) {
      const kind = error.code.toLowerCase().replaceAll('_', ' ').replace('char', 'character');
      faults.push({ line: lineAt(error.pos[0]), message: `The syntax is not valid here: ${kind}.` });
      continue;
    }
    for (const { key, offset } of repeatedKeys(document)) {
      faults.push({ line: lineAt(offset), message: `The key "${key}" is given twice.` });
    }
    try {
      const value = document.toJS({ maxAliasCount: LIMITS.aliasExpansions });
      // Throws on an alias inside its own anchor, which would send every reader round in circles.
      JSON.stringify(value);
      documents.push({ value, lineOf: (keys) => lineAt(offsetOf(document, keys)) });
    } catch {
      const message = 'An alias has no anchor, lies inside its own, or expands too often.';
      faults.push({ line: lineAt(document.range[0]), message });
    }
  }
  return { documents, faults };
}

function repeatedKeys(document: Document): { key: string; offset: number }[] {
  const repeated: { key: string; offset: number }[] = [];
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        // A merge key's value is a symbol.
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        const name = String(key.value);
        if (seen.has(name)) repeated.push({ key: name, offset: key.range?.[0] ?? 0 });
        seen.add(name);
      }
    },
  });
  return repeated;
}

function offsetOf(document: Document.Parsed, keys: (string | number)[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const key of keys) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key))
      : undefined;
    const element = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = ((pair?.key ?? element) as { range?: number[] } | undefined)?.range?.[0];
    if (start === undefined) break;
    offset = start;
    node = pair ? pair.value : element;
  }
  return offset;
}
