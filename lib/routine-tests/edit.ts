import type { Routine } from '@/lib/routine/model';
import { listOf, nodeOf, withEntry } from '@/lib/yaml/edit/change';
import { rewrite } from '@/lib/yaml/edit/rewrite';
import { parseFile, parseFragment } from '@/lib/yaml/parse';
import { toJson, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { toYaml } from '@/lib/yaml/write';
import { sampleOf } from './stand-in-output';

/** A test file to start from. Running it then names the stand-ins that it lacks. */
export function firstTestFor(routine: Routine | undefined): string {
  const needed = Object.entries(routine?.inputs ?? {}).filter(([, schema]) => schema.default === undefined);
  const inputs = Object.fromEntries(needed.map(([name, schema]) => [name, sampleOf(schema, 0)]));
  return toYaml({
    tests: [{ name: 'it succeeds', ...(needed.length > 0 && { inputs }), expect: { status: 'succeeded' } }],
  });
}

/** Lays `yaml` over the named test, and changes no other line. Gives nothing if that cannot be done. */
export function addToTest(text: string, name: string, yaml: string): string | undefined {
  const { document } = parseFile(text);
  const [root, added] = [document?.root.node, parseFragment(yaml).document?.root.node];
  if (!document || root?.kind !== 'map' || added?.kind !== 'map') return undefined;
  const tests = root.entries.get('tests')?.value;
  if (tests?.kind !== 'list') return undefined;
  const index = tests.items.findIndex((test) => nameOf(test) === name);
  const test = tests.items[index];
  if (test?.kind !== 'map') return undefined;
  const result = rewrite(
    document,
    withEntry(root, 'tests', listOf(tests.items.with(index, overlaid(test, added)), tests.range)),
  );
  return result.refusal === undefined ? result.text : undefined;
}

function nameOf(test: YamlNode): string | undefined {
  const name = test.kind === 'map' ? test.entries.get('name')?.value : undefined;
  return name?.kind === 'scalar' ? name.text : undefined;
}

function overlaid(base: YamlMap, over: YamlMap): YamlMap {
  let map = base;
  for (const [key, { value }] of over.entries) {
    const under = map.entries.get(key)?.value;
    const keys = [...map.entries.keys()];
    // What is given reads best before what is expected.
    const after = keys[keys.indexOf('expect') - 1];
    const merged =
      under?.kind === 'map' && value.kind === 'map' ? overlaid(under, value) : nodeOf(toJson(value), under);
    map = withEntry(map, key, merged, after);
  }
  return map;
}
