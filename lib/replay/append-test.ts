import type { JsonObject } from '@/lib/json';
import { listOf, mapOf, nodeOf, withEntry } from '@/lib/yaml/edit/change';
import { rewrite } from '@/lib/yaml/edit/rewrite';
import { parseFile } from '@/lib/yaml/parse';
import { isNull, toJson } from '@/lib/yaml/tree';

/** A test file's text with one more test at the end of its list, in the file's own indentation and line ends. */
export function appendTest(
  text: string,
  test: JsonObject,
): { text: string; refusal?: undefined } | { refusal: string } {
  const { document, findings } = parseFile(text);
  const [fault] = findings;
  if (!document) return { refusal: `Mend its line ${fault?.line} first. ${fault?.message}` };
  const root = isNull(document.root.node) ? mapOf([]) : document.root.node;
  const list = root.kind === 'map' ? root.entries.get('tests')?.value : undefined;
  if (root.kind !== 'map' || (list && list.kind !== 'list' && !isNull(list)))
    return { refusal: 'A test file has "tests:" and, under it, a list of tests.' };
  const items = list?.kind === 'list' ? list.items : [];
  const names = items.map((item) => item.kind === 'map' && item.entries.get('name')?.value);
  if (names.some((name) => name && toJson(name) === test.name))
    return { refusal: `It already has a test "${test.name}". Give this one another name.` };
  return rewrite(document, withEntry(root, 'tests', listOf([...items, nodeOf(test)], list?.range)));
}
