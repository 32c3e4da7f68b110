import type { Range } from '@/lib/finding';

// CLAUDE.md as text: where its imports are, and what a model is not shown.

const FENCED = /^[ \t]*(`{3,}(?!`)|~{3,}(?!~)).*\n[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/;
const COMMENT = /^[ \t]*<!--[\s\S]*?(?:-->|(?![\s\S]))/;
const IMPORT = /(?<=^|[\s(（：，])@((?:\\ |[^\s`，。；、）]){1,300})/;
const PARTS = new RegExp([FENCED, COMMENT, /`[^`\n]+`/, IMPORT].map(({ source }) => source).join('|'), 'gm');

export interface MemoryImport {
  path: string;
  range: Range;
}

/** An `@path` in code or in a comment is no import. */
export function readMemoryText(source: string): { text: string; imports: MemoryImport[] } {
  const imports: MemoryImport[] = [];
  const spaced = source.replace(/^\ufeff/, '\n');
  const text = spaced.replace(PARTS, (found, _fence, written: string | undefined, start: number) => {
    const path = written?.replace(/#.*|(?<![.,;:!?)])[.,;:!?)]+$/, '').replaceAll('\\ ', ' ');
    if (path) imports.push({ path, range: { start, end: start + found.length } });
    return found.trimStart().startsWith('<!--') && found.endsWith('-->') ? '' : found;
  });
  return { text: text.replaceAll('\r\n', '\n').trim(), imports };
}
