import type { CallContext } from '@/server/engine/agent';
import { headOf, tailWindow } from '../../excerpt';

const LINE_LENGTH = 2_000;
/** How much of a line `shortLine` needs to see. */
export const LINE_WINDOW = tailWindow(LINE_LENGTH);
/** The most that Read, Glob and Grep give at once, in characters. */
export const PAGE_LENGTH = 25_000;

export function shortLine(line: string, context: CallContext): string {
  return line.length > LINE_LENGTH ? `${headOf(line, LINE_LENGTH, context)}… [line cut]` : line;
}

/** Numbers a stretch of the lines in `pieces`. It reads no further than it shows, and holds one short line at a time. */
export async function pageOf(
  pieces: AsyncIterable<string> | string[],
  { offset, limit }: { offset: number; limit: number },
  context: CallContext,
): Promise<string> {
  const rows: string[] = [];
  let [number, length, line, isStarted] = [1, 0, '', false];
  const endLine = () => {
    if (number >= offset) {
      rows.push(`${number}\t${shortLine(line.replace(/\r$/, ''), context)}`);
      length += (rows.at(-1) as string).length + 1;
    }
    [number, line, isStarted] = [number + 1, '', false];
  };
  for await (const piece of pieces) {
    for (let start = 0; start < piece.length; ) {
      if (rows.length >= limit || length >= PAGE_LENGTH) {
        return `${rows.join('\n')}\n\n[There is more. Read on with offset ${number}.]`;
      }
      const end = piece.indexOf('\n', start);
      isStarted = true;
      if (number >= offset && line.length < LINE_WINDOW) line += piece.slice(start, end === -1 ? undefined : end);
      if (end === -1) break;
      endLine();
      start = end + 1;
    }
  }
  if (isStarted) endLine();
  if (rows.length > 0) return rows.join('\n');
  return number === 1 ? '[The file is empty.]' : `[The file ends at line ${number - 1}.]`;
}
