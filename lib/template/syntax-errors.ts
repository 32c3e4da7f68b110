import { LiquidError, TokenizationError } from 'liquidjs';
import { SyntaxProblem } from './syntax';

/** Habits from other languages, by the text at which Liquid stopped. */
const HABITS: [RegExp, string][] = [
  [/^&&/, 'Write "and" in place of "&&".'],
  [/^\|\|?/, 'Write "or" in place of "||", or | default: for a fallback.'],
  [/^!/, 'Write "not" in place of "!".'],
  [/^=+/, 'Compare with "==" or "!=".'],
  [/^[+*/%]/, 'Arithmetic is done with filters: plus, minus, times, divided_by and modulo, as in n | plus: 1.'],
  [/^\(/, 'A filter takes its arguments after a colon, as in name | default: "x".'],
];

const LITERAL_BRACES = 'To keep braces as they are, put them between {% raw %} and {% endraw %}.';

/** Liquid's message, without the position that it appends. */
export function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/, line:\d+, col:\d+$/, '');
}

export function explainSyntaxError(error: unknown, source: string): SyntaxProblem {
  const whole = { start: 0, end: source.length };
  if (error instanceof RangeError) return new SyntaxProblem('This template is nested too deeply.', whole);
  const reason = reasonOf(error);
  const { begin, end } = error instanceof LiquidError ? error.token : { begin: 0, end: source.length };
  // Liquid trips over some unfinished tags, such as a "for" whose list ends in a dot.
  if ((error instanceof LiquidError ? error.originalError : error) instanceof TypeError)
    return new SyntaxProblem('An expression is missing or unfinished here.', { start: begin, end });
  if (!(error instanceof TokenizationError)) {
    const open = /^tag \{%-?\s*(\w+).* not closed/s.exec(reason)?.[1];
    if (!open) return new SyntaxProblem(`This tag cannot be read: ${reason}.`, { start: begin, end });
    const start = Math.max(0, source.indexOf(reason.slice('tag '.length, -' not closed'.length)));
    return new SyntaxProblem(`This "${open}" needs an {% end${open} %}.`, {
      start,
      end: source.indexOf('%}', start) + 2,
    });
  }
  if (reason.endsWith('not closed') && source[begin] === '{') {
    const closer = reason.startsWith('raw') ? '{% endraw %}' : reason.startsWith('tag') ? '%}' : '}}';
    const message = `This is never closed: "${closer}" or a closing quote is missing. ${LITERAL_BRACES}`;
    return new SyntaxProblem(message, { start: begin, end: begin + 2 });
  }
  // Liquid has read one character past the fault in these two cases.
  const start = /^expected ("\|"|filter name)/.test(reason) && !/[,)]/.test(source.charAt(begin)) ? begin - 1 : begin;
  const rest = source.slice(start, end);
  if (/^(expected ":"|unexpected character)/.test(reason) && /^([<>]|[=!]=|(and|or|contains)\b)/.test(rest)) {
    return new SyntaxProblem('To compare what a filter gives, put it in brackets, as in (list | size) > 0.', {
      start,
      end,
    });
  }
  for (const [habit, advice] of HABITS) {
    const found = habit.exec(rest)?.[0];
    if (found) return new SyntaxProblem(advice, { start, end: start + found.length });
  }
  if (rest.trim() === '' || start < 0) return new SyntaxProblem('An expression is missing or unfinished here.', whole);
  return new SyntaxProblem(`This is not an expression that Liquid can read. ${LITERAL_BRACES}`, { start, end });
}
