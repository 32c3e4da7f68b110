import { isJsonObject, type Json, ownValue } from '@/lib/json';
import type { Analysis } from '@/lib/routine/check';
import { stepReadBy } from '@/lib/routine/graph';
import { findMisfit } from '@/lib/routine/misfit';
import type { JsonSchema } from '@/lib/routine/model';
import { resolvePath } from '@/lib/routine/scope-shape';
import { type Shape, shapeOfSchema, shapeOfValue } from '@/lib/routine/shape';
import type { Site } from '@/lib/routine/sites';
import { parseTemplate } from '@/lib/template/parse';
import { SyntaxProblem } from '@/lib/template/syntax';
import type { YamlNode } from '@/lib/yaml/tree';
import { accessorOf, readableSteps, secretNames, typeLabel } from './paths';

/** A schema may hold itself. */
const MAX_DEPTH = 4;

export interface FieldChoice {
  /** As it stands between `{{` and `}}`. */
  path: string;
  type: string;
  description?: string;
}

/**
 * The paths that a step, or with no step the routine's outputs, may read, and that the checker would let stand for `wanted`.
 * Where no contract names a value's fields, as in the body of an answer, they are taken from `seenOutput`.
 */
export function fieldChoices(
  analysis: Analysis,
  stepId: string | undefined,
  wanted?: JsonSchema,
  place: Site['place'] = 'plain',
  seenOutput?: (stepId: string) => Json | undefined,
): FieldChoice[] {
  const reader = stepId === undefined ? undefined : analysis.graph.byId.get(stepId);
  const scope = analysis.scopes.at(place, reader?.draft);
  const wantedShape = shapeOfSchema(wanted);
  const choices: FieldChoice[] = [];

  const offer = (path: string, declared: Shape, depth: number, seen?: Json): void => {
    // With fields it is meant as an object, even if its schema names no type.
    const shape: Shape = declared.fields && !declared.types ? { ...declared, types: ['object'] } : declared;
    const fits = findMisfit(shape, wantedShape, '', path) === undefined;
    if (fits && depth > 0) choices.push({ path, type: typeLabel(shape), description: shape.description });
    if (depth === MAX_DEPTH) return;
    const values = isJsonObject(seen) ? seen : {};
    const fields = shape.fields ?? (shape.otherFields ? undefined : shapeOfValue(values).fields);
    for (const [key, field] of fields ?? []) offer(path + accessorOf(key), field, depth + 1, ownValue(values, key));
  };
  const offerPath = (root: string, keys: string[] = [], seen?: Json): void => {
    if (!scope.fields?.has(root)) return;
    const segments = [root, ...keys].map((key) => ({ key }));
    offer(root + keys.map(accessorOf).join(''), resolvePath(scope, segments).shape, Math.min(keys.length, 1), seen);
  };

  const ids = readableSteps(analysis, reader).flatMap(({ draft }) => draft.id?.text ?? []);
  const { forEach, repeat } = place === 'list' ? {} : (reader?.draft ?? {});
  const rounds = place !== 'start' && repeat;
  const own = {
    output: place === 'check',
    item: place === 'where' || forEach,
    index: forEach ?? rounds,
    previous: rounds,
  };
  const list = place === 'where' ? reader?.draft.inputs?.entries.get('items')?.value : forEach?.list;
  const seenOwn: Record<string, Json | undefined> = { item: seenOutput && seenItem(list, seenOutput) };
  for (const [key, isKnown] of Object.entries(own))
    if (isKnown) offer(key, resolvePath(scope, [{ key }]).shape, 1, seenOwn[key]);
  offerPath('inputs');
  for (const id of ids) offerPath('workflow', [id, 'output'], seenOutput?.(id));
  offerPath('config');
  for (const name of secretNames(analysis)) offerPath('secrets', [name]);
  for (const id of ids) for (const part of ['status', 'error']) offerPath('workflow', [id, part]);
  for (const root of ['constraints', 'run', 'trigger']) offerPath(root);
  return choices;
}

/** The first element of a list that is a plain reference into a step's output. */
function seenItem(list: YamlNode | undefined, seenOutput: (stepId: string) => Json | undefined): Json | undefined {
  const template = list?.kind === 'scalar' ? parseTemplate(list.text) : undefined;
  const expression = template instanceof SyntaxProblem ? undefined : template?.whole?.hole.expression;
  if (expression?.kind !== 'reference') return undefined;
  const id = stepReadBy(expression.reference);
  const [, , part, ...keys] = expression.reference.segments.map(({ key }) => key);
  let value = id !== undefined && part === 'output' ? seenOutput(id) : undefined;
  for (const key of keys) {
    if (Array.isArray(value)) value = typeof key === 'number' ? value.at(key) : undefined;
    else value = isJsonObject(value) ? ownValue(value, String(key)) : undefined;
  }
  return Array.isArray(value) ? value[0] : undefined;
}
