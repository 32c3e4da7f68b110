import { diffWordsWithSpace } from 'diff';
import { diffLines, splitLines } from '@/lib/diff';
import { BOM } from '@/lib/text';

export interface LineRow {
  kind: 'same' | 'removed' | 'added';
  text: string;
  /** Line numbers, from 1. */
  before?: number;
  after?: number;
  /** The line that it replaces, or is replaced by. */
  counterpart?: string;
}

/** Unchanged lines that are folded away. */
export interface FoldRow {
  kind: 'fold';
  rows: LineRow[];
}

export interface Comparison {
  rows: (LineRow | FoldRow)[];
  added: number;
  removed: number;
  /** The differences that no line shows. */
  notes: string[];
}

const CONTEXT_LINES = 3;

export function compareTexts(before: string, after: string): Comparison {
  const [old, fresh] = [visibleLines(before), visibleLines(after)];
  const comparison: Comparison = { rows: [], added: 0, removed: 0, notes: hiddenDifferences(before, after) };
  const { rows } = comparison;
  let done = 0;

  function addSame(end: number, tail: number): void {
    const shift = comparison.added - comparison.removed;
    const same = old
      .slice(done, end)
      .map(
        (text, index): LineRow => ({ kind: 'same', text, before: done + index + 1, after: done + index + 1 + shift }),
      );
    const head = rows.length === 0 ? 0 : CONTEXT_LINES;
    const folded = same.slice(head, Math.max(head, same.length - tail));
    if (folded.length < 2) rows.push(...same);
    else rows.push(...same.slice(0, head), { kind: 'fold', rows: folded }, ...same.slice(head + folded.length));
  }

  for (const { start, end, lines } of diffLines(old, fresh)) {
    addSame(start, CONTEXT_LINES);
    const gone = old.slice(start, end);
    const first = start + comparison.added - comparison.removed + 1;
    const isInPlace = gone.length === lines.length;
    for (const [index, text] of gone.entries()) {
      rows.push({
        kind: 'removed',
        text,
        before: start + index + 1,
        counterpart: isInPlace ? lines[index] : undefined,
      });
    }
    for (const [index, text] of lines.entries()) {
      rows.push({ kind: 'added', text, after: first + index, counterpart: isInPlace ? gone[index] : undefined });
    }
    comparison.added += lines.length;
    comparison.removed += gone.length;
    done = end;
  }
  addSame(old.length, 0);
  return comparison;
}

/** The hunks of one file's unified diff. It reads what it can of one that was cut short. */
export function hunksOfPatch(patch: string): LineRow[][] {
  const hunks: LineRow[][] = [];
  let [before, after] = [0, 0];
  for (const line of patch.split(/\r?\n/)) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const [rows, text] = [hunks.at(-1), line.slice(1)];
    if (header) {
      [before, after] = [Number(header[1]), Number(header[2])];
      hunks.push([]);
    } else if (line.startsWith('-')) rows?.push({ kind: 'removed', text, before: before++ });
    else if (line.startsWith('+')) rows?.push({ kind: 'added', text, after: after++ });
    else if (line.startsWith(' ')) rows?.push({ kind: 'same', text, before: before++, after: after++ });
  }
  for (const rows of hunks) pairChangedLines(rows);
  return hunks;
}

/** Where as many lines come as go, each replaces its counterpart. */
function pairChangedLines(rows: LineRow[]): void {
  const signs = rows.map(({ kind }) => kind[0]).join('');
  for (const { 1: gone = '', 2: come = '', index } of signs.matchAll(/(r+)(a*)/g)) {
    if (gone.length !== come.length) continue;
    for (const [offset, old] of rows.slice(index, index + gone.length).entries()) {
      const fresh = rows[index + gone.length + offset];
      if (fresh) [old.counterpart, fresh.counterpart] = [fresh.text, old.text];
    }
  }
}

/** A changed line in parts, with the words that its counterpart lacks marked. */
export function wordsOf({ kind, text, counterpart }: LineRow): { value: string; isChanged: boolean }[] {
  const whole = [{ value: text, isChanged: false }];
  if (counterpart === undefined) return whole;
  const [old, fresh] = kind === 'removed' ? [text, counterpart] : [counterpart, text];
  const parts = diffWordsWithSpace(old, fresh, { maxEditLength: 30 });
  const own = parts?.filter((part) => (kind === 'removed' ? !part.added : !part.removed));
  return own?.map(({ value, added, removed }) => ({ value, isChanged: added || removed })) ?? whole;
}

function visibleLines(text: string): string[] {
  return splitLines(text.startsWith(BOM) ? text.slice(1) : text).map((line) => line.replace(/\r?\n$/, ''));
}

function hiddenDifferences(before: string, after: string): string[] {
  if (before === '' || after === '') return [];
  const notes: string[] = [];
  const [from, to] = [lineEndsOf(before), lineEndsOf(after)];
  const note = (thing: string, had: boolean, has: boolean): void => {
    if (had !== has) notes.push(`${thing} is ${has ? 'added' : 'removed'}.`);
  };
  if (from && to && from !== to) notes.push(`Line ends change from ${from} to ${to}.`);
  note('A byte order mark', before.startsWith(BOM), after.startsWith(BOM));
  note('The last line end', before.endsWith('\n'), after.endsWith('\n'));
  return notes;
}

function lineEndsOf(text: string): string {
  return [text.includes('\r\n') && 'CRLF', /(?<!\r)\n/.test(text) && 'LF'].filter(Boolean).join(' and ');
}
