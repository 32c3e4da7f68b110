import { z } from 'zod';
import type { CallContext } from '@/server/engine/agent';
import { defineTool } from './define';
import { LINE_WINDOW, shortLine } from './lines';
import type { Found } from './search/protocol';
import { search } from './search/search';

const DEFAULT_ROWS = 250;
const MAX_ROWS = 10_000;
/** Any other type is taken as an extension. */
const TYPES = new Map(
  Object.entries({
    js: 'js,jsx,mjs,cjs,vue',
    ts: 'ts,tsx,mts,cts',
    py: 'py,pyi',
    rust: 'rs',
    ruby: 'rb,gemspec,rake',
    c: 'c,h',
    cpp: 'cpp,cc,cxx,hpp,hh,hxx,h',
    csharp: 'cs',
    kotlin: 'kt,kts',
    sh: 'sh,bash,zsh',
    md: 'md,mdx,markdown',
    yaml: 'yaml,yml',
    html: 'html,htm',
    css: 'css,scss',
  }),
);
const TYPE_ALIASES = new Map(Object.entries({ javascript: 'js', typescript: 'ts', python: 'py', markdown: 'md' }));

const lines = (description: string) => z.int().min(0).optional().describe(description);
const input = z.object({
  pattern: z
    .string()
    .min(1)
    .max(10_000)
    .describe('A regular expression as in ripgrep: no look-around or back-references.'),
  path: z.string().optional().describe('A file or folder. The default is the work folder.'),
  glob: z.string().max(1_000).optional().describe('Only such files: "*.{ts,tsx}", or "!*.test.ts" for all others.'),
  type: z.string().optional().describe('Only files of this language or extension, such as js, py or rust.'),
  output_mode: z.enum(['files_with_matches', 'content', 'count']).optional().describe('The default is the first.'),
  '-i': z.boolean().optional().describe('Ignore case.'),
  '-n': z.boolean().optional().describe('Show line numbers with content. The default is true.'),
  '-A': lines('Lines to show after each match.'),
  '-B': lines('Lines to show before each match.'),
  '-C': lines('Lines to show on both sides.'),
  context: lines('The same as -C.'),
  head_limit: lines(`The most rows to give. The default is ${DEFAULT_ROWS}.`),
  offset: lines('Rows to skip.'),
  multiline: z.boolean().optional().describe('Let a match span lines, and "." match a line break.'),
});

export const grepTool = defineTool({
  name: 'Grep',
  description:
    'Searches the text of files, and gives their names, the matching lines or counts. It leaves out binary files and ' +
    'what .gitignore does, unless path names them.',
  readOnly: true,
  input,
  access: ({ path }) => ({ kind: 'read', path: path || '.' }),
  async run(given, scope) {
    const { offset = 0, head_limit = DEFAULT_ROWS, output_mode: mode = 'files_with_matches' } = given;
    const limit = Math.min(head_limit || MAX_ROWS, MAX_ROWS);
    const around = given['-C'] ?? given.context ?? 0;
    const grep = {
      pattern: given.pattern,
      mode,
      ignoreCase: given['-i'] ?? false,
      multiline: given.multiline ?? false,
      before: given['-B'] ?? around,
      after: given['-A'] ?? around,
      maxLines: offset + limit + 1,
      lineLength: LINE_WINDOW,
    };
    const query = { glob: anyDepth(given.glob), extensions: extensionsOf(given.type), grep };
    const { rows, more } = await search(given.path || '.', query, { offset, limit }, scope, (shown, found) => {
      if (found.fault) return [`[${shown} was not searched: ${found.fault}.]`];
      if (mode !== 'content') return [mode === 'count' ? `${shown}:${found.count}` : shown];
      return contentRows(shown, found, given['-n'] ?? true, grep.before + grep.after > 0, scope.context);
    });
    const note = more && `[${more} Narrow the search, or go on with offset ${offset + rows.length}.]`;
    return { text: [...rows, note].filter(Boolean).join('\n') || 'No matches.' };
  },
});

function anyDepth(glob: string | undefined): string | undefined {
  return glob && !glob.includes('/') ? glob.replace(/^!?/, '$&**/') : glob || undefined;
}

function extensionsOf(type: string | undefined): string[] | undefined {
  return type ? (TYPES.get(TYPE_ALIASES.get(type) ?? type) ?? type).split(',') : undefined;
}

function* contentRows(path: string, found: Found, isNumbered: boolean, hasContext: boolean, context: CallContext) {
  let previous: number | undefined;
  for (const { number, text, isMatch } of found.lines ?? []) {
    if (hasContext && previous !== undefined && number > previous + 1) yield '--';
    yield [path, ...(isNumbered ? [number] : []), shortLine(text, context)].join(isMatch ? ':' : '-');
    previous = number;
  }
}
