import { applyEdits, type Range, type TextEdit } from '@/lib/finding';
import { evaluateCondition } from '@/lib/template/condition';
import { parseCondition, parseTemplate } from '@/lib/template/parse';
import type { Scope } from '@/lib/template/scope';
import { type Expression, type Hole, type Reference, SyntaxProblem } from '@/lib/template/syntax';
import { type Cause, isSecretCause, joinCauses, type Unknowns } from './unknowns';

// Liquid must never compute with a mark, or it would make a value up. So what reads one is taken out of a template
// before it is rendered, and out of a condition before it is evaluated.

/** What a reference finds. With `isInScope`, the scope holds its value, marks and all, and it can be copied as it is. */
export interface Finding {
  causes: Cause[];
  isInScope?: boolean;
}

export type Reader = (reference: Reference) => Finding;

/** What follows a reference that is only tested for being there. */
const PRESENCE_TEST = /^\s*((==|!=)\s*(nil|null|blank|empty|""|'')|-?[%}]\}|and\b|or\b|\)|$)/;

const isInside = (inner: Range, outer: Range): boolean => inner.start >= outer.start && inner.end <= outer.end;

/** A plan knows which secrets are set, though not what they hold. */
function causesOfTest(reference: Reference, source: string, read: Reader): Cause[] {
  const { causes } = read(reference);
  const asksIfSet =
    reference.isOptional &&
    reference.segments[0].key === 'secrets' &&
    PRESENCE_TEST.test(source.slice(reference.range.end)) &&
    !/([=<>:,]|contains)\s*$/.test(source.slice(Math.max(0, reference.range.start - 40), reference.range.start));
  return asksIfSet && causes.every(isSecretCause) ? [] : causes;
}

/** The template with a mark in the place of each part that cannot be worked out. */
export function withKnownParts(template: string, read: Reader, unknowns: Unknowns): string {
  const parsed = parseTemplate(template);
  if (parsed instanceof SyntaxProblem) return template;
  const holes = parsed.parts.filter(
    (part): part is Hole => typeof part !== 'string' && template.startsWith('{{', part.range.start),
  );
  const inHoles = new Map<Hole, Cause[]>();
  const inTags: Cause[] = [];
  let next = 0;
  for (const reference of parsed.references.toSorted((a, b) => a.range.start - b.range.start)) {
    while ((holes[next]?.range.end ?? Number.POSITIVE_INFINITY) <= reference.range.start) next++;
    const hole = holes[next];
    if (!hole || !isInside(reference.range, hole.range)) {
      inTags.push(...causesOfTest(reference, template, read));
      continue;
    }
    const { causes, isInScope } = read(reference);
    const isCopied = isInScope && hole.expression.kind === 'reference' && hole.expression.reference === reference;
    if (causes.length > 0 && !isCopied) inHoles.set(hole, [...(inHoles.get(hole) ?? []), ...causes]);
  }

  const edit = (range: Range, causes: Cause[], raw: boolean): TextEdit => ({
    ...range,
    text: `{{ "${unknowns.mark(joinCauses(causes))}"${raw ? ' | raw' : ''} }}`,
  });
  const edits = [...inHoles].map(([{ range, raw }, causes]) => edit(range, causes, raw));
  if (inTags.length === 0) return edits.length > 0 ? applyEdits(template, edits) : template;
  // What a tag assigns may be read by anything after it.
  const end = /\b(assign|capture)\s/.test(template) ? template.length : template.lastIndexOf('%}') + 2;
  const tags = { start: template.indexOf('{%'), end };
  return applyEdits(template, [...edits.filter((each) => !isInside(each, tags)), edit(tags, inTags, true)]);
}

/** Whether a condition holds, or else what that depends on. Throws a `TemplateError`. */
export function judge(condition: string, read: Reader, { names }: Scope): boolean | Cause[] {
  const parsed = parseCondition(condition);
  if (parsed instanceof SyntaxProblem || !parsed.whole) return evaluateCondition(condition, { names });
  const causesWithin = (range: Range): Cause[] =>
    parsed.references.flatMap((reference) =>
      isInside(reference.range, range) ? causesOfTest(reference, condition, read) : [],
    );

  function verdictOf(expression: Expression): boolean | Cause[] {
    const { range } = expression;
    const causes = causesWithin(range);
    if (causes.length === 0)
      return evaluateCondition(`(${condition.slice(range.start, range.end)}) and true`, { names });
    if (expression.kind !== 'operation' || !['and', 'or', 'not'].includes(expression.operator)) return causes;
    const verdicts = expression.operands.map(verdictOf);
    if (expression.operator === 'not') return typeof verdicts[0] === 'boolean' ? !verdicts[0] : causes;
    // One known operand can decide it: "false and x" is false whatever x is.
    const decisive = expression.operator === 'or';
    if (verdicts.includes(decisive)) return decisive;
    const open = verdicts.flatMap((verdict) => (typeof verdict === 'boolean' ? [] : verdict));
    return open.length > 0 ? open : !decisive;
  }

  const all = causesWithin({ start: 0, end: condition.length });
  if (all.length === 0) return evaluateCondition(condition, { names });
  const { expression } = parsed.whole.hole;
  const verdict = expression.kind === 'operation' ? verdictOf(expression) : all;
  return typeof verdict === 'boolean' ? verdict : joinCauses(verdict);
}

/** What anything in a condition depends on, without evaluating it. */
export function causesOfCondition(condition: string, read: Reader): Cause[] {
  const parsed = parseCondition(condition);
  if (parsed instanceof SyntaxProblem) return [];
  return joinCauses(parsed.references.flatMap((reference) => causesOfTest(reference, condition, read)));
}
