import { LiquidError, toValueSync } from 'liquidjs';
import { isJsonObject, type Json } from '@/lib/json';
import { clip } from '@/lib/words';
import { RenderContext } from './context';
import { TemplateError } from './error';
import { liquid } from './liquid';
import { Datum } from './output';
import { type ParsedTemplate, parseTemplate } from './parse';
import type { Scope } from './scope';
import { hasTemplate, SyntaxProblem } from './syntax';
import { reasonOf } from './syntax-errors';

/** The author's own text, or a value. */
type Piece = string | Datum;

/** Renders every string in a value. What is absent becomes null. */
export function renderValue(template: Json, scope: Scope): Json {
  return renderOptional(template, scope) ?? null;
}

/** Like `renderValue`, but tells a whole value that is absent from one that is null. */
export function renderOptional(template: Json, scope: Scope): Json | undefined {
  if (Array.isArray(template)) return template.map((element) => renderValue(element, scope));
  if (isJsonObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, renderValue(value, scope)]));
  }
  if (typeof template !== 'string' || !hasTemplate(template)) return template;
  const source = scope.foresight?.knownParts(template, scope) ?? template;
  const { whole } = orThrow(parseTemplate(source), source);
  return whole ? inContext(source, scope, (context) => whole.evaluate(context)) : renderPieces(source, scope).join('');
}

export function renderPieces(written: string, scope: Scope): Piece[] {
  const template = scope.foresight?.knownParts(written, scope) ?? written;
  const { nodes } = orThrow(parseTemplate(template), template);
  const pieces: Piece[] = [];
  inContext(template, scope, (context) => {
    const write = (piece: unknown): void => {
      if (typeof piece === 'string') context.memoryLimit.use(piece.length);
      if (piece) pieces.push(piece instanceof Datum ? piece : String(piece));
    };
    toValueSync(liquid.renderer.renderTemplates(nodes, context, { buffer: '', write }));
  });
  return pieces;
}

export function orThrow(parsed: ParsedTemplate | SyntaxProblem, source: string): ParsedTemplate {
  if (!(parsed instanceof SyntaxProblem)) return parsed;
  throw new TemplateError(`${quote(source)} cannot be read. ${parsed.message}`);
}

export function inContext<Result>(source: string, scope: Scope, work: (context: RenderContext) => Result): Result {
  try {
    return work(new RenderContext(liquid, scope));
  } catch (error) {
    const cause = error instanceof LiquidError ? (error.originalError ?? error) : error;
    const place = quote(error instanceof LiquidError ? error.token.getText() : source);
    if (cause instanceof TemplateError) {
      throw cause.message.startsWith('The filter') ? new TemplateError(`${place} failed. ${cause.message}`) : cause;
    }
    // Any other message may quote a value.
    const reason = reasonOf(cause);
    if (reason === 'template render limit exceeded')
      throw new TemplateError(`${place} passed the time limit of a template.`);
    if (reason === 'memory alloc limit exceeded')
      throw new TemplateError(`${place} passed the memory limit of a template.`);
    throw new TemplateError(`${place} failed, as a filter or tag was given a value that it cannot work on.`);
  }
}

function quote(source: string): string {
  return clip(source, 200);
}
