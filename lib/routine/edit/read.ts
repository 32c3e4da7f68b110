import type { Json } from '@/lib/json';
import { parseFile } from '@/lib/yaml/parse';
import { toJson, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import type { Owner, Path } from './intent';
import { fieldOf, findOwner, tableOf } from './outline';

const values = new WeakMap<YamlNode, Json>();

/** The plain value at a path. While the text is the same it is the same object, so it must not be changed. */
export function valueInText(text: string, owner: Owner, path: Path): Json | undefined {
  const root = parseFile(text).document?.root.node;
  const node = root?.kind === 'map' ? nodeAt(root, owner, path) : undefined;
  if (!node) return undefined;
  if (!values.has(node)) values.set(node, toJson(node));
  return values.get(node);
}

export function nodeAt(root: YamlMap, owner: Owner, [first, ...rest]: Path): YamlNode | undefined {
  const map = findOwner(root, owner);
  if (!map || first === undefined) return map;
  return rest.reduce(memberOf, fieldOf(map, tableOf(owner), String(first)));
}

export function memberOf(node: YamlNode | undefined, key: string | number): YamlNode | undefined {
  if (node?.kind === 'map') return node.entries.get(String(key))?.value;
  return node?.kind === 'list' && typeof key === 'number' ? node.items[key] : undefined;
}
