import { type HealKind, isMatch } from '@/lib/analytics/block';
import { lookUp, QUARTER_MS } from '@/lib/analytics/calendar';
import type { HealFilter } from '@/lib/analytics/filter';
import type { Failure } from '@/lib/run/failure';
import type { App } from '../app';
import { HEAL_KIND_SQL, queryArrays } from './block-rows';
import { questionOf, runsBehind } from './report';

const RUNS_IN_QUERY = 500;

const COLUMNS = [
  'time',
  'run',
  'routine',
  'step',
  'attempt',
  'error_type',
  'action',
  'outcome',
  'result',
  'spent_ms',
  'cost_usd',
  'signature',
  'message',
] as const;

type Cell = string | number | null;
type ExportedHeal = Record<(typeof COLUMNS)[number], Cell>;

interface Format {
  type: string;
  head: string;
  line(heal: ExportedHeal): string;
}

export const EXPORT_FORMATS = {
  ndjson: { type: 'application/x-ndjson', head: '', line: (heal) => `${JSON.stringify(heal)}\n` },
  csv: {
    type: 'text/csv',
    // Without the byte order mark, Excel reads the file in the machine's own code page.
    head: `\ufeff${COLUMNS.join(',')}\r\n`,
    line: (heal) => `${COLUMNS.map((name) => csvCell(heal[name])).join(',')}\r\n`,
  },
} satisfies Record<string, Format>;

/** An apostrophe keeps as text what a spreadsheet would run as a formula, or turn into a number or a date. */
function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const isRead = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]|^[\d\s.,:/%-]+(?:e[+-]?\d+)?$|^(?:true|false)$/i.test(cell);
  return `"${isRead ? "'" : ''}${cell.replaceAll('"', '""').replaceAll('\0', '\ufffd')}"`;
}

type Row = [
  run: string,
  attempt: number,
  at: number,
  outcome: string,
  ms: number,
  usd: number,
  signature: string,
  failure: string,
  step: string,
  ...kind: HealKind,
];

/** The failures that match, from the newest run back, in pieces of a bounded size. */
export async function* exportHeals(
  app: Pick<App, 'database'>,
  filter: HealFilter,
  format: Format,
): AsyncGenerator<string> {
  const question = questionOf(filter);
  const { slotOf, first } = question.calendar;
  yield format.head;
  for await (const ids of runsBehind(app, question, { set: 'failure' })) {
    while (ids.length > 0) {
      const rows = await queryArrays<Row>(
        app.database,
        `"runId", attempt, round(date_part('epoch', at) * 1000), outcome, "spentMs", "costUsd", signature, failure, step, ${HEAL_KIND_SQL}`,
        `"Heal" WHERE "runId" = ANY(string_to_array($1, ' ')) ORDER BY "runId" DESC, at DESC, attempt DESC`,
        [ids.splice(0, RUNS_IN_QUERY).join(' ')],
      );
      const lines = rows.map(([run, attempt, at, outcome, spent_ms, cost_usd, signature, failure, step, ...kind]) => {
        if (!isMatch(filter, kind) || lookUp(slotOf, Math.floor(at / QUARTER_MS) - first) < 0) return '';
        const [routine, , error_type, action, result] = kind;
        const { message } = JSON.parse(failure) as Failure;
        const where = { time: new Date(at).toISOString(), run, routine, step, attempt };
        return format.line({ ...where, error_type, action, outcome, result, spent_ms, cost_usd, signature, message });
      });
      yield lines.join('');
    }
  }
}
