import { isJsonObject, type Json, type JsonObject, ownValue } from '@/lib/json';
import { clip, formatCost, formatCount, formatNumber, nameSome } from '@/lib/words';
import type {
  ConstraintCheck,
  CostEstimate,
  Outlook,
  Plan,
  PlannedCall,
  PlannedStep,
  PlannedWrite,
  Span,
} from './plan';

// The words that the terminal and the page share.

export const OUTLOOK_WORDS: Record<Outlook, string> = {
  runs: 'runs',
  may_run: 'may run',
  skipped: 'skipped',
  fails: 'would fail',
  blocked: 'blocked',
};

export const VERDICT_WORDS: Record<ConstraintCheck['verdict'], string> = {
  holds: 'holds',
  may_break: 'may be reached',
  breaks: 'would be passed',
  unknown: 'unknown',
};

export const SECRET_WORDS: Record<Plan['secrets'][number]['state'], string> = {
  set: 'set',
  missing: 'missing',
  optional: 'not set, and optional',
  withheld: 'withheld',
};

export function callsInWords({ min, max }: Span): string {
  if (max === null) return min === 0 ? 'an unknown number of calls' : `at least ${formatCount(min, 'call')}`;
  return min === max ? formatCount(max, 'call') : `${formatNumber(min)} to ${formatNumber(max)} calls`;
}

/** Nothing for a step that makes one call or none. */
export function fanOutInWords({ count, max_parallel }: PlannedStep): string | undefined {
  if (count.max !== null && count.max <= 1) return undefined;
  const isHeldBack = max_parallel !== undefined && (count.max === null || count.max > max_parallel);
  return callsInWords(count) + (isHeldBack ? `, ${max_parallel} at a time` : '');
}

export function dollars(usd: number): string {
  return formatCost(usd > 0 ? Math.max(usd, 0.0001) : 0);
}

export function costInWords({ basis, low_usd: low, typical_usd: typical, high_usd: high }: CostEstimate): string {
  if (basis === 'no_model') return dollars(0);
  if (low === null) return 'unknown';
  if (high === null) return low > 0 ? `from ${dollars(low)}; the most is unknown` : 'unknown';
  const range = low === high ? undefined : `${dollars(low)} to ${dollars(high)}`;
  if (typical === null) return range ?? dollars(low);
  return `about ${dollars(typical)}${range ? ` (${range})` : ''}`;
}

/** The steps of each stage, in order. */
export function stagesOf(steps: PlannedStep[]): PlannedStep[][] {
  const stages: PlannedStep[][] = [];
  for (const step of steps) {
    const stage = stages[step.stage - 1] ?? [];
    stage.push(step);
    stages[step.stage - 1] = stage;
  }
  return stages;
}

/** By built-in, the inputs that a call's `action` spells out. */
const IN_ACTION: Record<string, string[]> = {
  shell: ['command'],
  http: ['method', 'url', 'query'],
  approval: ['title'],
  emit: ['event'],
  wait: ['for', 'until', 'event'],
};

export function inputsBeside({ agent, inputs }: PlannedCall): JsonObject {
  const told = ownValue(IN_ACTION, agent) ?? [];
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => !told.includes(name)));
}

export function writersOf({ artifact, steps }: PlannedWrite): string {
  return `${artifact === undefined ? '' : `the artifact ${artifact}, `}by ${nameSome(steps)}`;
}

export function outputsOf({ outputs }: Plan): [name: string, value: Json][] {
  if (isJsonObject(outputs)) return Object.entries(outputs);
  return outputs === null ? [] : [['result', outputs]];
}

/** Of an input or an output. A command and a URL are never cut. */
const MAX_VALUE_LENGTH = 200;

export function shortened(text: string): string {
  const line = text.trim().replaceAll('\n', '\\n');
  return clip(line, MAX_VALUE_LENGTH);
}
