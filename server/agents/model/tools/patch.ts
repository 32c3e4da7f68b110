import { diffLines, type Hunk, splitLines } from '@/lib/diff';

const CONTEXT = 3;

/** As `diff -u` would print it. `before` is nothing for a new file. */
export function unifiedDiff(path: string, before: string | undefined, after: string): string {
  const old = splitLines(before ?? '');
  const groups: [Hunk, ...Hunk[]][] = [];
  for (const hunk of diffLines(old, splitLines(after))) {
    const group = groups.at(-1);
    if (group && hunk.start - (group.at(-1) as Hunk).end <= 2 * CONTEXT) group.push(hunk);
    else groups.push([hunk]);
  }

  let patch = `--- ${before === undefined ? '/dev/null' : `a/${path}`}\n+++ b/${path}\n`;
  let shift = 0;
  for (const group of groups) {
    const first = Math.max(0, group[0].start - CONTEXT);
    let [body, at, growth] = ['', first, 0];
    for (const { start, end, lines } of group) {
      body += marked(' ', old.slice(at, start)) + marked('-', old.slice(start, end)) + marked('+', lines);
      growth += lines.length - (end - start);
      at = end;
    }
    const last = Math.min(old.length, at + CONTEXT);
    patch += `@@ -${range(first, last - first)} +${range(first + shift, last - first + growth)} @@\n`;
    patch += body + marked(' ', old.slice(at, last));
    shift += growth;
  }
  return patch;
}

function marked(sign: string, lines: string[]): string {
  return lines.map((line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
}

function range(start: number, count: number): string {
  return `${count === 0 ? start : start + 1},${count}`;
}
