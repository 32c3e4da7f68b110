import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';

type Options = ConstructorParameters<typeof Composer>[0] & { lineCounter?: LineCounter };

/** Far past what any reader here takes, and far short of what fills the memory. */
const MOST_OPEN = 1_000;

/**
 * The library's own steps, stopped with a `RangeError` as soon as the text is too deep. Left to itself it reads to the
 * end first, and a megabyte of brackets takes it half a gigabyte.
 */
export function documentsIn(text: string, options: Options, { atLeastOne = false } = {}): Generator<Document.Parsed> {
  return new Composer(options).compose(tokensIn(text, options.lineCounter), atLeastOne, text.length);
}

function* tokensIn(text: string, lines: LineCounter | undefined): Generator<CST.Token> {
  const parser = new Parser(lines?.addNewLine);
  lines?.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MOST_OPEN) throw new RangeError('The text is nested too deeply.');
  }
  yield* parser.end();
}
