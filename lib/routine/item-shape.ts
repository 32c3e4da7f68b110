import { hasTemplate } from '@/lib/template/syntax';
import type { YamlNode } from '@/lib/yaml/tree';
import { listShape, objectShape, type Shape, UNKNOWN } from './shape';

/** The shape of `item`. Of a list that is written out, that is what its elements have in common. */
export function itemShape(list: YamlNode | undefined, shapeOf: (node: YamlNode) => Shape): Shape {
  if (!list) return UNKNOWN;
  return list.kind === 'list' ? commonShape(list.items, shapeOf) : (shapeOf(list).element ?? UNKNOWN);
}

function commonShape(nodes: YamlNode[], shapeOf: (node: YamlNode) => Shape): Shape {
  if (nodes.length === 0) return UNKNOWN;
  if (nodes.every((node) => node.kind === 'map')) {
    const fields = new Map<string, YamlNode[]>();
    for (const [key, { value }] of nodes.flatMap(({ entries }) => [...entries])) {
      if (!fields.get(key)?.push(value)) fields.set(key, [value]);
    }
    return objectShape([...fields].map(([key, values]) => [key, commonShape(values, shapeOf)]));
  }
  const words = nodes.flatMap((node) =>
    node.kind === 'scalar' && typeof node.value === 'string' && !hasTemplate(node.value) ? node.value : [],
  );
  if (words.length === nodes.length) return { types: ['string'], choices: [...new Set(words)] };
  return listShape(nodes.map(shapeOf)).element ?? UNKNOWN;
}

/** What an output has that may be any of these: each field that one of them has. */
export function eitherShape(shapes: Shape[]): Shape {
  const [first, ...others] = shapes;
  if (!first || others.length === 0) return first ?? UNKNOWN;
  const types = listShape(shapes).element?.types;
  if (!shapes.every(({ fields, otherFields }) => fields && !otherFields)) return { types };
  const fields = new Map<string, Shape>();
  for (const [key, field] of shapes.flatMap((shape) => [...(shape.fields ?? [])])) {
    const other = fields.get(key);
    fields.set(key, other && other !== field ? { types: listShape([other, field]).element?.types } : field);
  }
  return { types, fields };
}
