import { stripVTControlCharacters, styleText } from 'node:util';
import stringWidth from 'string-width';
import type { RunStatus, StepStatus } from '@/lib/run/status';

type Format = Parameters<typeof styleText>[0];
export type Paint = (format: Format, text: string) => string;

export function hasColor(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && stream.hasColors();
}

export function paint(stream: NodeJS.WriteStream): Paint {
  return hasColor(stream) ? (format, text) => styleText(format, text, { validateStream: false }) : (_, text) => text;
}

export const STATUS_LOOKS: Record<RunStatus | StepStatus, { icon: string; format: Format }> = {
  queued: { icon: '○', format: 'dim' },
  pending: { icon: '○', format: 'dim' },
  running: { icon: '●', format: 'blue' },
  waiting: { icon: '◔', format: 'yellow' },
  needs_review: { icon: '?', format: 'magenta' },
  succeeded: { icon: '✓', format: 'green' },
  failed: { icon: '✗', format: 'red' },
  cancelled: { icon: '⊘', format: 'dim' },
  skipped: { icon: '–', format: 'dim' },
  blocked: { icon: '⊘', format: 'dim' },
};

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it is there to find
const [COLOR_CODE, CONTROL] = [/(\x1b\[[\d;:]*m)/, /[\0-\x08\x0b-\x1f\x7f-\x9f]/g];

/** A step's text must not move the cursor, retitle the window or write to the clipboard. It may keep its colours. */
export function harmless(text: string, keepColor = false): string {
  if (text.search(CONTROL) < 0) return text;
  const parts = text.split(COLOR_CODE).map((part, index) => {
    if (index % 2 === 1) return keepColor ? part : '';
    return stripVTControlCharacters(part).replaceAll('\r', ' ').replace(CONTROL, '');
  });
  return parts.join('') + (keepColor ? '\x1b[0m' : '');
}

export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}
