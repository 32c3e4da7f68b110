import { csvParseRows, tsvParseRows } from 'd3-dsv';
import { type Json, parseJson } from '@/lib/json';
import { clip } from '@/lib/words';

// What is shown of an artifact's first bytes. Every form has a bound, whatever the bytes are.

export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
const MAX_TEXT_LENGTH = 100_000;
/** Marked is slow on some texts, such as a long run of brackets. */
const MAX_MARKDOWN_LENGTH = 50_000;
const MAX_ROWS = 200;
const MAX_COLUMNS = 40;
const MAX_CELL_LENGTH = 500;
const MAX_FILES = 50;

export type Preview = { isCut: boolean } & (
  | { kind: 'text' | 'markdown'; text: string }
  | { kind: 'json'; value: Json }
  | { kind: 'table'; rows: string[][] }
  | { kind: 'diff'; files: { path: string; patch: string }[] }
);

export const isImage = (mimeType: string): boolean => /^image\/(png|jpeg|gif|webp|avif|svg\+xml|bmp)\b/.test(mimeType);

/** Nothing for bytes that are not text. `isCut` allows them to end within a character. */
export function decodeStart(bytes: Uint8Array, isCut: boolean): string | undefined {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[`${bytes[0]?.toString(16)}${bytes[1]?.toString(16)}`];
  const text = new TextDecoder(encoding).decode(bytes, { stream: isCut });
  return text.includes('\0') ? undefined : text.replaceAll('\r\n', '\n');
}

export function plainPreview(text: string, isCut: boolean): Preview {
  return { kind: 'text', text: text.slice(0, MAX_TEXT_LENGTH), isCut: isCut || text.length > MAX_TEXT_LENGTH };
}

/** Falls back on plain text where the text is not what its type says. */
export function previewOf(text: string, mimeType: string, isCut: boolean): Preview {
  const [type = ''] = mimeType.toLowerCase().split(';');
  if (type === 'text/markdown') {
    const start = text.slice(0, MAX_MARKDOWN_LENGTH);
    return { kind: 'markdown', text: start, isCut: isCut || start !== text };
  }
  if (/[/+]json$/.test(type) && !isCut) return jsonOf(text) ?? plainPreview(text, isCut);
  if (type === 'text/csv' || type === 'text/tab-separated-values') return tableOf(text, type, isCut);
  if (/^text\/x-(diff|patch)$/.test(type)) return diffOf(text, isCut) ?? plainPreview(text, isCut);
  return plainPreview(text, isCut);
}

function jsonOf(text: string): Preview | undefined {
  try {
    return { kind: 'json', value: parseJson(text), isCut: false };
  } catch {
    return undefined;
  }
}

function tableOf(text: string, type: string, isCut: boolean): Preview {
  const all = type === 'text/csv' ? csvParseRows(text) : tsvParseRows(text);
  // The last row of a cut text may be a part of one.
  const kept = all.slice(0, Math.min(MAX_ROWS, isCut && all.length > 1 ? all.length - 1 : all.length));
  const shorten = (cell: string) => clip(cell, MAX_CELL_LENGTH);
  const rows = kept.map((row) => row.slice(0, MAX_COLUMNS).map(shorten));
  return {
    kind: 'table',
    rows,
    isCut: isCut || kept.length < all.length || kept.some((row) => row.length > MAX_COLUMNS),
  };
}

function diffOf(text: string, isCut: boolean): Preview | undefined {
  const heads = [...text.matchAll(/^--- (.*)\n\+\+\+ (.*)\n(?=@@ )/gm)];
  const files = heads.slice(0, MAX_FILES).map(({ 1: before = '', 2: after = '', index }, place) => ({
    path: (after.startsWith('/dev/null') ? before : after).replace(/^[ab]\/|\t.*/g, ''),
    patch: text.slice(index, heads[place + 1]?.index),
  }));
  return files.length > 0 ? { kind: 'diff', files, isCut: isCut || heads.length > MAX_FILES } : undefined;
}
