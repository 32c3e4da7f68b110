import {
  CaptureTag,
  IfTag,
  LiquidError,
  Parser,
  RawTag,
  TagToken,
  type Template,
  type Token,
  type TopLevelToken,
  TypeGuards,
  toValueSync,
  UnlessTag,
  Value,
} from 'liquidjs';
import { LRUCache } from 'lru-cache';
import { MEGABYTE } from '@/lib/limits';
import { type Reading, rangeOf, readExpression, readOperand, readTagValue, tokenizeValue } from './expression';
import { liquid } from './liquid';
import { DataOutput, StrictForTag } from './output';
import { type Outline, SyntaxProblem } from './syntax';
import { explainSyntaxError } from './syntax-errors';

export interface ParsedTemplate extends Outline {
  nodes: Template[];
  /** Present where the template is exactly one `{{ … }}`, or a condition. */
  whole?: DataOutput;
}

// Left out: the tags that read files or write HTML, and the counters, which write into the scope.
const TAGS = 'assign break capture case comment continue echo for if liquid raw unless #'.split(' ');

class DataParser extends Parser {
  override parseToken(token: Token, remaining: TopLevelToken[]): ReturnType<Parser['parseToken']> {
    if (!(token instanceof TagToken)) {
      const isOutput = TypeGuards.isOutputToken(token);
      return isOutput ? this.output(token, ...token.contentRange) : super.parseToken(token as TopLevelToken, remaining);
    }
    if (token.name === 'echo') return this.output(token, token.tokenizer.p, token.tokenizer.N);
    if (token.name === 'for') return new StrictForTag(token, remaining, liquid, this);
    if (TAGS.includes(token.name)) return super.parseToken(token, remaining);
    const message = /^(end|els|when)/.test(token.name)
      ? `Nothing is open that "${token.name}" could belong to.`
      : `There is no tag "${token.name}". Use one of ${TAGS.slice(0, -1).join(', ')}.`;
    throw new SyntaxProblem(message, rangeOf(token));
  }

  private output(token: Token, start: number, end: number): ReturnType<Parser['parseToken']> {
    const output: Template = new DataOutput(token, tokenizeValue(token.input, { start, end }));
    return output as ReturnType<Parser['parseToken']>;
  }
}

function outlineNodes(nodes: Template[], reading: Reading, assigned: Set<string>): void {
  const { outline } = reading;
  for (const node of nodes) {
    const here = { outline, locals: assigned.size > 0 ? new Set([...reading.locals, ...assigned]) : reading.locals };
    if (node instanceof DataOutput) {
      const expression = readExpression(node.valueToken, here);
      node.hole = { range: rangeOf(node.token), expression, raw: node.valueToken.filters.at(-1)?.name === 'raw' };
      outline.parts.push(node.hole);
    } else if (TypeGuards.isHTMLToken(node.token)) {
      outline.parts.push(node.token.getContent());
    } else if (node instanceof RawTag) {
      outline.parts.push(node.render());
    } else {
      outlineTag(node, here, assigned);
    }
  }
}

function outlineTag(tag: Template, reading: Reading, assigned: Set<string>): void {
  const { outline } = reading;
  outline.hasTags = true;
  const earlier = outline.references.length;
  for (const argument of tag.arguments?.() ?? []) {
    if (argument instanceof Value) readTagValue(argument, reading);
    else readOperand(argument, reading);
  }
  if (tag instanceof IfTag || tag instanceof UnlessTag) {
    for (const reference of outline.references.slice(earlier)) reference.isOptional = true;
  }
  if (tag.children) {
    const written = outline.parts.length;
    const locals = new Set([...reading.locals, ...(tag.blockScope?.() ?? [])]);
    outlineNodes(toValueSync(tag.children(false, true)), { outline, locals }, assigned);
    if (tag instanceof CaptureTag) outline.parts.length = written;
  }
  for (const name of tag.localScope?.() ?? []) {
    // Otherwise a read of a step could hide behind an assignment in a branch that is not taken.
    if (['workflow', 'steps', 'artifacts', 'secrets', 'inputs', 'config', 'constraints'].includes(name.content)) {
      throw new SyntaxProblem(`"${name.content}" is taken. Choose another name.`, rangeOf(name));
    }
    assigned.add(name.content);
  }
}

function outlined(nodes: Template[], source: string): ParsedTemplate {
  const outline: Outline = { references: [], comparisons: [], parts: [], hasTags: false };
  outlineNodes(nodes, { outline, locals: new Set() }, new Set());
  const [first] = nodes;
  const isWhole = first instanceof DataOutput && nodes.length === 1 && !source.startsWith('{%');
  return { ...outline, nodes, whole: isWhole ? first : undefined };
}

function compileTemplate(source: string): ParsedTemplate {
  return outlined(new DataParser(liquid).parse(source), source);
}

function compileCondition(source: string): ParsedTemplate {
  const range = { start: source.length - source.trimStart().length, end: source.trimEnd().length };
  const text = source.trim();
  const inBraces = text.startsWith('{{') && text.endsWith('}}');
  const inner = inBraces ? { start: range.start + 2, end: range.end - 2 } : range;
  if (/\{\{|\}\}|\{%/.test(source.slice(inner.start, inner.end))) {
    const message =
      'A condition is one expression, bare or wholly in braces, as in inputs.n > 1. Remove the inner braces.';
    throw new SyntaxProblem(message, range);
  }
  const value = tokenizeValue(source, inner);
  const condition = outlined([new DataOutput(value, value)], source);
  for (const reference of condition.references) reference.isOptional = true;
  return condition;
}

function cached(compile: (source: string) => ParsedTemplate): (source: string) => ParsedTemplate | SyntaxProblem {
  const cache = new LRUCache<string, ParsedTemplate | SyntaxProblem>({
    maxSize: 4 * MEGABYTE,
    sizeCalculation: (_, source) => source.length + 150,
  });
  return (source) => {
    let parsed = cache.get(source);
    if (parsed) return parsed;
    try {
      parsed = compile(source);
    } catch (error) {
      const cause = error instanceof LiquidError ? error.originalError : error;
      parsed = cause instanceof SyntaxProblem ? cause : explainSyntaxError(error, source);
    }
    cache.set(source, parsed);
    return parsed;
  };
}

export const parseTemplate = cached(compileTemplate);
export const parseCondition = cached(compileCondition);
