import { describeTypes, typeOf } from '@/lib/json';
import { TemplateError } from './error';
import { parseCondition } from './parse';
import { inContext, orThrow } from './render';
import type { Scope } from './scope';

/** A condition is never rendered to text: it yields a boolean, or nil, which is false. */
export function evaluateCondition(condition: string, scope: Scope): boolean {
  if (scope.foresight) return scope.foresight.mayHold(condition, scope);
  const { whole } = orThrow(parseCondition(condition), condition);
  const value = inContext(condition, scope, (context) => whole?.evaluate(context)) ?? false;
  if (typeof value === 'boolean') return value;
  throw new TemplateError(
    `The condition ${condition.trim()} gives ${describeTypes([typeOf(value)])}, not true or false. Compare it with something, as in x != nil or x > 0.`,
  );
}
