import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { formatDuration } from '@/lib/duration';
import { errorChanges, type RunComparison, type StepSide, type ValueChange, verdictOf } from '@/lib/run/compare';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { statusText } from '../report';
import { harmless, printJson, table } from '../terminal';
import { originText } from './runs';

const DIFF_PATIENCE_MS = 2_000;

export async function compareRuns(first: string, second: string | undefined, options: CommonOptions): Promise<number> {
  const pair = second === undefined ? { b: first } : { a: first, b: second };
  const comparison = await withClient(options, (client) => client.runs.compare.query(pair));
  if (options.json) printJson(comparison);
  else console.log(partsOf(comparison).filter(Boolean).join('\n\n'));
  return EXIT.succeeded;
}

function partsOf(comparison: RunComparison): (string | null | undefined)[] {
  const { a, b, steps, definition, first_difference } = comparison;
  const heads = Object.entries({ A: a, B: b }).map(([side, run]) => [
    side,
    run.id,
    harmless(run.routine),
    statusText(run.status),
    originText(run),
  ]);
  const rows = steps.map((step) => [
    step.id === first_difference ? '→' : '',
    step.id,
    ...cellsOf(step.a),
    ...cellsOf(step.b),
    step.differs ?? '',
  ]);
  const ofSteps = steps.flatMap((step) => [
    ...changeLines(`${step.id}.output`, step.output),
    ...changeLines(`${step.id}.error`, errorChanges(step)),
  ]);
  const changes = [
    ...changeLines('inputs', comparison.inputs),
    ...changeLines('config', comparison.config),
    ...ofSteps,
    ...changeLines('outputs', comparison.outputs),
  ];
  return [
    table(heads),
    harmless(verdictOf(comparison)),
    table([['', 'STEP', 'A', 'TOOK', 'COST', 'B', 'TOOK', 'COST', 'DIFFERS IN'], ...rows]),
    harmless(changes.join('\n')),
    definition && harmless(patchOf(definition)),
  ];
}

function patchOf({ a, b }: { a: string; b: string }): string {
  const options = { timeout: DIFF_PATIENCE_MS, headerOptions: FILE_HEADERS_ONLY, stripTrailingCr: true };
  return createTwoFilesPatch('A', 'B', a, b, undefined, undefined, options) ?? 'The definitions differ throughout.';
}

function cellsOf(side: StepSide | null): string[] {
  if (!side) return ['absent', '', ''];
  const { status, ms, cost_usd } = side;
  const cost = cost_usd === null ? 'unknown' : cost_usd > 0 ? `$${cost_usd.toFixed(4)}` : '';
  return [statusText(status), ms === null ? '' : formatDuration(ms), cost];
}

function changeLines(name: string, changes: ValueChange[]): string[] {
  return changes.map(
    ({ path, a, b }) => `${name}${/^[^[]/.test(path) ? '.' : ''}${path}\n  A ${a ?? '(none)'}\n  B ${b ?? '(none)'}`,
  );
}
