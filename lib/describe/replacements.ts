import { diffLines, splitLines } from '@/lib/diff';
import { BOM } from '@/lib/text';

/** How a model changes a text. An empty `old` stands for all of it. */
export interface Replacement {
  old: string;
  new: string;
}

/** As a model reads it: with no byte order mark, and LF for line ends. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** All or none, each on the result of the one before. */
export function applyReplacements(text: string, all: Replacement[]): { text: string } | { fault: string } {
  let result = text;
  for (const [index, replacement] of all.entries()) {
    const [old, fresh] = [plainText(replacement.old), plainText(replacement.new)];
    if (old === '') {
      result = fresh.endsWith('\n') ? fresh : `${fresh}\n`;
      continue;
    }
    const start = result.indexOf(old);
    const subject = `No edit was made, because the "old" text of edit ${index + 1}`;
    if (start === -1) return { fault: `${subject} is not in the routine. Copy it exactly, with its indentation.` };
    if (result.includes(old, start + 1)) return { fault: `${subject} is there more than once. Add lines around it.` };
    result = result.slice(0, start) + fresh + result.slice(start + old.length);
  }
  return { text: result };
}

/** `changed` is plain. The lines that it shares with `original` keep their bytes, and the others end as most of those do. */
export function inStyleOf(original: string, changed: string): string {
  const bom = original.startsWith(BOM) ? BOM : '';
  const lines = splitLines(original.slice(bom.length));
  const lineEnd =
    2 * lines.filter((line) => line.endsWith('\r\n')).length >= Math.max(1, lines.length - 1) ? '\r\n' : '\n';
  const withLf = lines.map((line) => line.replace(/\r\n$/, '\n'));
  let [result, done] = [bom, 0];
  for (const hunk of diffLines(withLf, splitLines(changed))) {
    result += lines.slice(done, hunk.start).join('') + hunk.lines.join('').replaceAll('\n', lineEnd);
    done = hunk.end;
  }
  return result + lines.slice(done).join('');
}
