import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { Fragment, type ReactNode, useMemo } from 'react';
import { CopyButton } from './copy-button';

export const HEADING_CLASS = 'pt-4 font-semibold text-base';

/** Makes elements from tokens and never from HTML, so a text cannot run a script or load anything. */
export function Markdown({ text, withoutTitle = false }: { text: string; withoutTitle?: boolean }): ReactNode {
  return useMemo(() => {
    try {
      const tokens = Lexer.lex(text);
      const title = withoutTitle && tokens.find((token) => token.type === 'heading' && token.depth === 1);
      return renderAll(tokens.filter((token) => token !== title));
    } catch {
      // Thousands of nested quotes overflow the lexer's stack.
      return <p className="whitespace-pre-wrap">{text}</p>;
    }
  }, [text, withoutTitle]);
}

export function CodeBlock({ text }: { text: string }): ReactNode {
  return (
    <div className="relative my-1 rounded-lg border bg-sunken">
      <pre className="wrap-anywhere whitespace-pre-wrap p-3 pr-9 font-mono text-xs leading-5">{text}</pre>
      <div className="absolute top-2 right-2">
        <CopyButton label="Copy" text={() => text} />
      </div>
    </div>
  );
}

function renderAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'heading':
      if (token.depth > 2) return <h4 className="pt-2 font-medium">{renderAll(token.tokens)}</h4>;
      return <h3 className={HEADING_CLASS}>{renderAll(token.tokens)}</h3>;
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote className="space-y-2 border-l-2 pl-3 text-muted">{renderAll(token.tokens)}</blockquote>;
    case 'list':
      return <List {...token} />;
    case 'table':
      return <Table {...token} />;
    case 'code':
      return <CodeBlock text={token.text} />;
    case 'codespan':
      return <code className="rounded bg-pressed box-decoration-clone px-1 py-px">{token.text}</code>;
    case 'strong':
      return <strong className="font-semibold">{renderAll(token.tokens)}</strong>;
    case 'em':
      return <em>{renderAll(token.tokens)}</em>;
    case 'del':
      return <del>{renderAll(token.tokens)}</del>;
    case 'link':
    case 'image':
      if (!/^(https?:\/\/|mailto:|\?type=|\/(?![/\\\s]))/i.test(token.href)) return renderAll(token.tokens);
      return (
        <a href={token.href} rel="noreferrer" className="text-accent underline underline-offset-2">
          {renderAll(token.tokens)}
        </a>
      );
    case 'text':
      return token.tokens ? renderAll(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
    case 'def':
      return null;
    default:
      return token.raw;
  }
}

function List({ ordered, start, items }: Tokens.List): ReactNode {
  const rows = items.map((item, index) => <li key={index}>{renderAll(item.tokens)}</li>);
  if (!ordered) return <ul className="list-disc space-y-1 pl-5 marker:text-faint">{rows}</ul>;
  return (
    <ol start={Number(start)} className="list-decimal space-y-1 pl-5 marker:text-faint">
      {rows}
    </ol>
  );
}

function Table({ header, rows }: Tokens.Table): ReactNode {
  const cells = (row: Tokens.TableCell[], Cell: 'th' | 'td'): ReactNode =>
    row.map((cell, index) => (
      <Cell key={index} className="border-b py-1.5 pr-3 text-left align-top">
        {renderAll(cell.tokens)}
      </Cell>
    ));
  return (
    <table className="w-full">
      <thead className="text-muted text-xs">
        <tr>{cells(header, 'th')}</tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>{cells(row, 'td')}</tr>
        ))}
      </tbody>
    </table>
  );
}
