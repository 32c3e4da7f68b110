import { isJsonObject, type Json, type JsonObject, ownValue } from '../json';
import type { RunReport, RunSummary, StepReport } from './report';

const MAX_CHANGES = 50;
const MAX_SHOWN_LENGTH = 200;
/** How much of two long texts is shown before the place where they part. */
const LEAD = 40;

/** A value that differs, as JSON cut to a length. Null where a run lacks it. */
export interface ValueChange {
  path: string;
  a: string | null;
  b: string | null;
}

export interface StepSide extends Pick<StepReport, 'status' | 'attempts' | 'cost_usd' | 'error'> {
  ms: number | null;
}

export interface StepComparison {
  id: string;
  /** Null where the run's routine has no such step. */
  a: StepSide | null;
  b: StepSide | null;
  /** Time and cost are not counted, since they always differ. */
  differs: 'presence' | 'status' | 'error' | 'output' | null;
  output: ValueChange[];
}

export interface RunComparison {
  a: RunSummary;
  b: RunSummary;
  inputs: ValueChange[];
  config: ValueChange[];
  /** The two texts, where they differ. */
  definition: { a: string; b: string } | null;
  steps: StepComparison[];
  outputs: ValueChange[];
  /** The step that differs and ended first. */
  first_difference: string | null;
}

export interface ComparedRun {
  report: RunReport;
  source: string;
  /** The steps that have ended, in the order in which they did. A file may list them in any. */
  order: string[];
}

export function compareRuns(first: ComparedRun, second: ComparedRun): RunComparison {
  const [a, b] = [first.report, second.report];
  const ids = [...new Set([...Object.keys(a.steps), ...Object.keys(b.steps)])];
  const steps = ids.map((id) => compareSteps(id, ownValue(a.steps, id), ownValue(b.steps, id)));
  // The run that went wrong gives the order, since there a failure comes before the steps that it cancelled.
  const [leading, other] = b.status === 'succeeded' && a.status !== 'succeeded' ? [first, second] : [second, first];
  const places = new Map([other, leading].flatMap(({ order }) => order.map((id, place) => [id, place] as const)));
  const placeOf = ({ id }: StepComparison): number => places.get(id) ?? ids.length;
  const [earliest] = steps.filter(({ differs }) => differs).sort((x, y) => placeOf(x) - placeOf(y));
  return {
    a: summaryOf(a),
    b: summaryOf(b),
    inputs: changesBetween(a.inputs, b.inputs),
    config: changesBetween(configOf(a), configOf(b)),
    definition: first.source === second.source ? null : { a: first.source, b: second.source },
    steps,
    outputs: changesBetween(a.outputs, b.outputs),
    first_difference: earliest?.id ?? null,
  };
}

function summaryOf({ inputs, outputs, config, steps, heals, reviews, workspace, ...summary }: RunReport): RunSummary {
  return summary;
}

function configOf({ config }: RunReport): JsonObject {
  const entries = [['project', config.project] as const, ...Object.entries(config.agents)].flatMap(([owner, values]) =>
    Object.entries(values).map(([key, { value }]) => [`${owner}.${key}`, value]),
  );
  return Object.fromEntries(entries);
}

function compareSteps(id: string, a: StepReport | undefined, b: StepReport | undefined): StepComparison {
  const sides = { id, a: a ? sideOf(a) : null, b: b ? sideOf(b) : null };
  if (!a || !b) return { ...sides, differs: 'presence', output: [] };
  if (a.status !== b.status) return { ...sides, differs: 'status', output: [] };
  const output = changesBetween(a.output, b.output);
  const hasOtherError = a.error?.type !== b.error?.type || a.error?.message !== b.error?.message;
  return { ...sides, differs: hasOtherError ? 'error' : output.length > 0 ? 'output' : null, output };
}

function sideOf({ status, attempts, cost_usd, error, started_at, ended_at }: StepReport): StepSide {
  return { status, attempts, cost_usd, error, ms: msBetween(started_at, ended_at) };
}

export function msBetween(start: string | null, end: string | null | undefined): number | null {
  return start && end ? Date.parse(end) - Date.parse(start) : null;
}

/** The first places at which two values differ. The order of keys does not count. */
export function changesBetween(first: Json, second: Json): ValueChange[] {
  const changes: ValueChange[] = [];
  function walk(path: string, a: Json | undefined, b: Json | undefined): void {
    if (a === b || changes.length === MAX_CHANGES) return;
    if (Array.isArray(a) && Array.isArray(b)) {
      for (let index = 0; index < Math.max(a.length, b.length); index++) walk(`${path}[${index}]`, a[index], b[index]);
    } else if (isJsonObject(a) && isJsonObject(b)) {
      for (const key of new Set([...Object.keys(a), ...Object.keys(b)]))
        walk(path ? `${path}.${key}` : key, ownValue(a, key), ownValue(b, key));
    } else changes.push({ path, ...excerptsOf(JSON.stringify(a), JSON.stringify(b)) });
  }
  walk('', first, second);
  return changes;
}

function excerptsOf(a: string | undefined, b: string | undefined): Pick<ValueChange, 'a' | 'b'> {
  let same = 0;
  while (a && b && same < a.length && a[same] === b[same]) same++;
  const start = same < MAX_SHOWN_LENGTH - LEAD ? 0 : same - LEAD;
  const end = start + MAX_SHOWN_LENGTH;
  const cut = (text: string | undefined): string | null =>
    text === undefined ? null : `${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`;
  return { a: cut(a), b: cut(b) };
}

export function errorChanges({ a, b, differs }: StepComparison): ValueChange[] {
  const [first, second] = [a, b].map((side) => (side?.error ? `${side.error.type}: ${side.error.message}` : undefined));
  return differs && first !== second ? [{ path: '', ...excerptsOf(first, second) }] : [];
}

const DIFFERENCES = {
  status: ({ a, b }: StepComparison) => `is ${a?.status} in A and ${b?.status} in B`.replaceAll('_', ' '),
  presence: ({ a }: StepComparison) => `is only in ${a ? 'A' : 'B'}`,
  error: () => 'has another error',
  output: ({ output }: StepComparison) => `has another output${output[0]?.path ? `, at ${output[0].path}` : ''}`,
};

/** One or two sentences that say where the runs part, and what else was not the same. */
export function verdictOf({ steps, first_difference, inputs, config, definition }: RunComparison): string {
  const step = steps.find(({ id }) => id === first_difference);
  const causes = [inputs.length > 0 && 'inputs', config.length > 0 && 'config', definition && 'definition'];
  const named = new Intl.ListFormat('en').format(causes.flatMap((cause) => cause || []));
  return [
    step?.differs
      ? `The first difference is the step "${step.id}", which ${DIFFERENCES[step.differs](step)}.`
      : 'Every step has the same status and output.',
    named ? `The runs differ in their ${named}.` : 'The inputs, config and definition are the same.',
  ].join(' ');
}
