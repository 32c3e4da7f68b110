import { textOf } from '@/lib/json';
import type { Outlook, Plan, PlannedCall, PlannedStep } from '@/lib/plan/plan';
import {
  callsInWords,
  costInWords,
  fanOutInWords,
  inputsBeside,
  OUTLOOK_WORDS,
  outputsOf,
  SECRET_WORDS,
  shortened,
  stagesOf,
  VERDICT_WORDS,
  writersOf,
} from '@/lib/plan/words';
import { formatCount, nameSome } from '@/lib/words';
import { harmless, type Paint, table } from './terminal';

const LOOKS: Record<Outlook, [icon: string, format: Parameters<Paint>[0]]> = {
  runs: ['●', 'blue'],
  may_run: ['?', 'yellow'],
  skipped: ['–', 'dim'],
  fails: ['✗', 'red'],
  blocked: ['⊘', 'dim'],
};

const indented = (lines: string[]): string[] => lines.flatMap((text) => text.split('\n')).map((line) => `  ${line}`);

export function formatPlan(given: Plan, paint: Paint): string {
  const plan: Plan = JSON.parse(JSON.stringify(given), (_, value) =>
    typeof value === 'string' ? harmless(value) : value,
  );
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? ['', paint('bold', title), ...indented(lines)] : [];
  const rows = (cells: string[][]) => (cells.length > 0 ? [table(cells)] : []);
  return [
    `${paint('bold', `Plan of ${plan.routine}`)} in ${plan.environment}. Nothing was run.`,
    ...section('Steps', stepLines(plan.steps, paint)),
    ...section('Calls', rows(plan.agents.map(({ name, kind, count }) => [name, kind, callsInWords(count)]))),
    ...section(
      'Approvals',
      plan.approvals.map(
        ({ step, title, approvers }) => `${step}: ${title} (${approvers.join(', ') || 'any operator'})`,
      ),
    ),
    ...section(
      'May write',
      plan.writes.map((write) => `${write.place} ${paint('dim', `(${writersOf(write)})`)}`),
    ),
    ...section(
      'Outputs',
      outputsOf(plan).map(([name, value]) => `${name}: ${shortened(textOf(value))}`),
    ),
    ...section('Secrets', rows(plan.secrets.map(({ name, state }) => [name, SECRET_WORDS[state]]))),
    ...section(
      'Constraints',
      rows(plan.constraints.map(({ name, verdict, detail }) => [name, VERDICT_WORDS[verdict], detail])),
    ),
    ...section(`Cost: ${costInWords(plan.cost)}`, plan.cost.details),
    ...section(
      'It would fail',
      plan.problems.map(({ step, message }) => paint('red', step ? `${step}: ${message}` : message)),
    ),
    ...section(
      'It cannot start yet',
      plan.obstacles.map((text) => paint('yellow', text)),
    ),
  ].join('\n');
}

function stepLines(steps: PlannedStep[], paint: Paint): string[] {
  return stagesOf(steps).flatMap((stage, index) => [
    paint('dim', `Stage ${index + 1}${stage.length > 1 ? `, ${stage.length} steps in parallel` : ''}`),
    ...indented(stage.flatMap((step) => linesOfStep(step, paint))),
  ]);
}

function linesOfStep(step: PlannedStep, paint: Paint): string[] {
  const [icon, format] = LOOKS[step.outlook];
  const facts = [step.agent, step.after.length > 0 && `after ${nameSome(step.after)}`, fanOutInWords(step)];
  const outlook = step.outlook === 'runs' ? '' : `  ${paint(format, OUTLOOK_WORDS[step.outlook])}`;
  const calls = step.calls.flatMap((call) => {
    const lines = linesOfCall(call, paint);
    return call.id === step.id
      ? lines
      : [call.id + (call.agent === step.agent ? '' : ` ${call.agent}`), ...indented(lines)];
  });
  return [
    `${paint(format, icon)} ${paint('bold', step.id)}  ${paint('dim', facts.filter(Boolean).join(' · '))}${outlook}`,
    ...indented(
      indented([
        ...step.notes.map((note) => paint('dim', note)),
        ...calls,
        ...(step.calls_left_out > 0 ? [paint('dim', `and ${formatCount(step.calls_left_out, 'more call')}`)] : []),
      ]),
    ),
  ];
}

function linesOfCall(call: PlannedCall, paint: Paint): string[] {
  return [
    ...(call.action ? [call.agent === 'shell' ? `$ ${call.action.replaceAll('\n', '\n  ')}` : call.action] : []),
    ...Object.entries(inputsBeside(call)).map(
      ([name, value]) => `${paint('dim', `${name}:`)} ${shortened(textOf(value))}`,
    ),
    ...call.checks.map((check) => `${paint('dim', 'check:')} ${check}`),
    ...stepLines(call.steps ?? [], paint),
    ...(call.problem && !call.steps ? [paint('red', call.problem)] : []),
  ];
}
