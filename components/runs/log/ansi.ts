import Anser from 'anser';
import type { CSSProperties } from 'react';
import { escapeRegex } from '@/lib/text';

export interface Piece {
  text: string;
  style: CSSProperties;
  matched: boolean;
}

/** A row has one line, and nobody scrolls further sideways than this. The download has the rest. */
const MAX_CHARACTERS = 4000;

/** Links, window titles and character sets, which Anser would leave in the text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escapes are what it matches
const OTHER_ESCAPES = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()][0-9A-B]/g;

/** The sixteen basic colours follow the theme, so that they stay readable on both backgrounds. */
const THEME_COLOURS: Record<string, string> = {
  black: 'faint',
  red: 'bad',
  green: 'good',
  yellow: 'warn',
  blue: 'accent',
  magenta: 'heal',
  cyan: 'cyan',
  white: 'ink',
};

/** Splits a line where its style changes and where `search` matches, which may be across styles. */
export function piecesOf(line: string, search: string): Piece[] {
  const shown = line.length > MAX_CHARACTERS ? `${line.slice(0, MAX_CHARACTERS)}…` : line;
  const entries = Anser.ansiToJson(shown.replace(OTHER_ESCAPES, ''), {
    json: true,
    use_classes: true,
    remove_empty: true,
  });
  const matched = matchedCharacters(entries.map(({ content }) => content).join(''), search);

  const pieces: Piece[] = [];
  let offset = 0;
  for (const entry of entries) {
    const { content } = entry;
    const style = styleOf(entry);
    for (let start = 0, end = 1; end <= content.length; end++) {
      if (end < content.length && matched[offset + end] === matched[offset + start]) continue;
      pieces.push({ text: content.slice(start, end), style, matched: matched[offset + start] === 1 });
      start = end;
    }
    offset += content.length;
  }
  return pieces;
}

function matchedCharacters(text: string, search: string): Uint8Array {
  const matched = new Uint8Array(text.length);
  if (search === '') return matched;
  const pattern = new RegExp(escapeRegex(search), 'gi');
  for (const match of text.matchAll(pattern)) matched.fill(1, match.index, match.index + match[0].length);
  return matched;
}

function styleOf({ fg, bg, fg_truecolor, bg_truecolor, decorations }: Anser.AnserJsonEntry): CSSProperties {
  const background = colourOf(bg, bg_truecolor);
  return {
    color: colourOf(fg, fg_truecolor),
    backgroundColor: background && `color-mix(in srgb, ${background} 22%, transparent)`,
    fontWeight: decorations.includes('bold') ? 600 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    opacity: decorations.includes('dim') ? 0.65 : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  };
}

function colourOf(name: string | null, trueColour: string | null): string | undefined {
  if (!name) return undefined;
  if (name === 'ansi-truecolor') return `rgb(${trueColour})`;
  const last = name.slice(name.lastIndexOf('-') + 1);
  return name.startsWith('ansi-palette-') ? paletteColour(Number(last)) : `var(--color-${THEME_COLOURS[last]})`;
}

/** xterm's colours 16 to 255: a cube of six levels, then greys. */
function paletteColour(index: number): string {
  if (index >= 232)
    return `rgb(${Array(3)
      .fill(8 + (index - 232) * 10)
      .join(', ')})`;
  const levels = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6);
  return `rgb(${levels.map((level) => (level === 0 ? 0 : 55 + level * 40)).join(', ')})`;
}
