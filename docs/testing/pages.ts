import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { PACKAGE_DIR } from '@/server/platform/package';

export const read = (file) => readFileSync(join(PACKAGE_DIR, file), 'utf8');

function within(tokens, ...types) {
  const found = [];
  marked.walkTokens(tokens, (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

const spansIn = (tokens) => within(tokens, 'codespan').map(({ text }) => text);

/** A block that is a file names it in a comment on its first line, or on the line after `#!`. */
const FILE_NAME = /^(?:#!.*\n)?(?:#|<!--) ([\w./-]+\.\w+)(?: -->)?\n/;

function readPage(file) {
  const tokens = marked.lexer(read(file));
  return {
    file,
    tokens,
    blocks: within(tokens, 'code').map(({ lang, text }) => ({
      lang,
      text: `${text}\n`,
      file: FILE_NAME.exec(text)?.[1],
    })),
    spans: spansIn(tokens),
    links: within(tokens, 'link', 'image').map(({ href }) => href),
    // As GitHub makes them.
    anchors: within(tokens, 'heading').map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    ),
  };
}

const names = readdirSync(join(PACKAGE_DIR, 'docs')).filter((name) => name.endsWith('.md'));
export const PAGES = ['README.md', 'CHANGELOG.md', ...names.map((name) => `docs/${name}`)].map(readPage);

export const page = (name) => PAGES.find(({ file }) => file === `docs/${name}.md`);

/** The tables from a heading up to the next of its rank. A table is its rows, and a cell its code spans, with its `text`. */
export function tablesUnder(name, heading) {
  const { tokens } = page(name);
  const start = tokens.findIndex(({ type, text }) => type === 'heading' && text === heading);
  if (start < 0) throw new Error(`docs/${name}.md has no heading "${heading}".`);
  const rest = tokens.slice(start + 1);
  const end = rest.findIndex(({ type, depth }) => type === 'heading' && depth <= tokens[start].depth);
  return within(end < 0 ? rest : rest.slice(0, end), 'table').map(({ rows }) =>
    rows.map((cells) => cells.map(({ tokens, text }) => Object.assign(spansIn(tokens), { text }))),
  );
}
