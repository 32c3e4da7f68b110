import { type HealKind, isMatch } from '@/lib/analytics/block';
import { lookUp, QUARTER_MS } from '@/lib/analytics/calendar';
import type { HealFilter } from '@/lib/analytics/filter';
import type { Failure } from '@/lib/run/failure';
import type { App } from '../app';
import type { ExportFormat } from '../export-formats';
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
  format: ExportFormat,
): AsyncGenerator<string> {
  const question = questionOf(filter);
  const { slotOf, first } = question.calendar;
  yield format.head(COLUMNS);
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
        return format.line(COLUMNS, {
          ...where,
          error_type,
          action,
          outcome,
          result,
          spent_ms,
          cost_usd,
          signature,
          message,
        });
      });
      yield lines.join('');
    }
  }
}
