import type { Json } from '@/lib/json';

export interface ExportFormat {
  type: string;
  head(columns: readonly string[]): string;
  line<Column extends string>(columns: readonly Column[], row: Record<Column, Json>): string;
}

export const EXPORT_FORMATS = {
  ndjson: { type: 'application/x-ndjson', head: () => '', line: (_, row) => `${JSON.stringify(row)}\n` },
  csv: {
    type: 'text/csv',
    // Without the byte order mark, Excel reads the file in the machine's own code page.
    head: (columns) => `\ufeff${columns.join(',')}\r\n`,
    line: (columns, row) => `${columns.map((name) => csvCell(row[name])).join(',')}\r\n`,
  },
} satisfies Record<string, ExportFormat>;

/** An apostrophe keeps as text what a spreadsheet would run as a formula, or turn into a number or a date. */
function csvCell(cell: Json): string {
  if (cell !== null && typeof cell === 'object') return csvCell(JSON.stringify(cell));
  if (typeof cell !== 'string') return String(cell ?? '');
  const isRead = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^[\d\s.,:/%-]+(?:e[+-]?\d+)?$|^(?:true|false)$/i.test(cell);
  return `"${isRead ? "'" : ''}${cell.replaceAll('"', '""').replaceAll('\0', '\ufffd')}"`;
}
