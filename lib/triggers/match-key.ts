import { parseCondition } from '@/lib/template/parse';
import { renderOptional } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import { type Expression, type Reference, SyntaxProblem } from '@/lib/template/syntax';

/** A value that an event must have for a condition to hold. It lets an event find its own among many waiting runs. */
export interface MatchKey {
  path: string[];
  value: string | number | boolean;
}

/** Liquid gives these for lists and text, which have no such field. */
const COMPUTED = ['size', 'first', 'last'];

/** From a part such as `event.payload.id == inputs.id`, alone or joined to the rest by `and`. */
export function matchKeyOf(condition: string, scope: Scope): MatchKey | undefined {
  const parsed = parseCondition(condition);
  if (parsed instanceof SyntaxProblem || !parsed.whole) return undefined;
  const ofEvent = parsed.references.filter(({ segments }) => segments[0].key === 'event');

  function keyFrom(field: Expression | undefined, other: Expression | undefined): MatchKey | undefined {
    if (field?.kind !== 'reference' || !ofEvent.includes(field.reference) || !other) return undefined;
    const { start, end } = other.range;
    const path = pathOf(field.reference);
    if (!path || ofEvent.some(({ range }) => range.start >= start && range.end <= end)) return undefined;
    if (other.kind !== 'literal' && other.kind !== 'reference') return undefined;
    const value =
      other.kind === 'literal' ? other.value : renderOptional(`{{ ${condition.slice(start, end)} }}`, scope);
    return value === undefined || typeof value === 'object' ? undefined : { path, value };
  }

  function keysIn(expression: Expression): MatchKey[] {
    if (expression.kind !== 'operation') return [];
    const [left, right] = expression.operands;
    if (expression.operator === 'and') return expression.operands.flatMap(keysIn);
    const key = expression.operator === '==' ? (keyFrom(left, right) ?? keyFrom(right, left)) : undefined;
    return key ? [key] : [];
  }

  // A value that is written out is the same for every run, and so tells the fewest apart.
  const keys = keysIn(parsed.whole.hole.expression);
  return keys.find(({ value }) => !condition.includes(String(value))) ?? keys[0];
}

function pathOf({ segments }: Reference): string[] | undefined {
  const path = segments.slice(1).map(({ key }) => key);
  const isField = (key: unknown): key is string =>
    typeof key === 'string' && !COMPUTED.includes(key) && !/^-?\d+$/.test(key);
  return path.every(isField) ? path : undefined;
}
